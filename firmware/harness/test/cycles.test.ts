import assert from "node:assert/strict";
import { test } from "node:test";
import { readBaseline } from "../src/bench/figures.ts";
import { Board } from "../src/pico/board.ts";
import { buildPico, TWEEN_TICKS } from "../src/pico/firmware.ts";

const STANDARD = "standard work, a tween a tick";

test("the standard work takes 25 times fewer cycles than `tween`, and QEMU's instructions", (t) => {
  const board = new Board(buildPico("example", "standard-work"));
  const [ours, peer] = [2, 3].map((pin) => {
    const cost = { instructions: 0, cycles: 0 };
    let wasHigh = false;
    board.watch(pin, (high) => {
      if (high === wasHigh) return;
      wasHigh = high;
      cost.instructions += ((high ? -1 : 1) * board.instructions) / TWEEN_TICKS;
      cost.cycles += ((high ? -1 : 1) * board.cycles) / TWEEN_TICKS;
    });
    return cost;
  });
  board.runUntil(2000);
  assert.ok(ours && peer && board.pulses(3).length === 1, "the work did not finish");

  const baseline = readBaseline();
  for (const [name, { instructions, cycles }] of [
    [STANDARD, ours],
    [`tween: ${STANDARD}`, peer],
  ] as const) {
    t.diagnostic(`${name}: ${cycles.toFixed(1)} cycles, ${instructions.toFixed(1)} instructions`);
    const share = instructions / (baseline[name]?.M0 ?? 0);
    assert.ok(Math.abs(share - 1) < 0.05, `${name}: ${share} of QEMU's count`);
  }
  assert.ok(peer.cycles / ours.cycles >= 25, `${peer.cycles / ours.cycles} times fewer`);
});
