/** Counts the standard work's instructions by function, on an emulated Pico. */

import { Board } from "./pico/board.ts";
import { buildPico, TWEEN_TICKS } from "./pico/firmware.ts";
import { run } from "./tools.ts";

const TIMED_PIN = 2;

const elf = buildPico("example", "standard-work");
const board = new Board(elf);
const counts = new Map<number, number>();
board.watch(TIMED_PIN, (high) => {
  board.onInstruction = high ? (at) => counts.set(at, (counts.get(at) ?? 0) + 1) : undefined;
});
while (board.pulses(TIMED_PIN).length === 0) board.runUntil(board.nowMs + 1);

// A Thumb function's address is odd.
const functions = [...elf.symbols].filter(([, at]) => at % 2 === 1).sort((a, b) => b[1] - a[1]);
const shares = new Map<string, number>();
for (const [address, count] of counts) {
  const name = functions.find(([, at]) => at - 1 <= address)?.[0] ?? "?";
  shares.set(name, (shares.get(name) ?? 0) + count / TWEEN_TICKS);
}
const lines = [...shares]
  .sort((a, b) => b[1] - a[1])
  .map(([name, share]) => `${share.toFixed(1).padStart(6)}  ${name}\n`);
console.log(run("c++filt", [], { input: `instructions a tween a tick\n${lines.join("")}` }));
