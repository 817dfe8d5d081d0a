/** One emulated Pico, with a logic analyser on its pins and a debug probe on its log. */

import { GPIOPinState } from "rp2040js";
import type { Elf } from "../elf.ts";
import { run } from "../tools.ts";
import { bootChip, type Chip } from "./chip.ts";
import { seeded } from "./random.ts";

const CYCLE_NS = 8;
/** Offsets in the RTT control block of the first up channel's fields. */
const RTT = { buffer: 28, size: 32, write: 36, read: 40 };

/** A time for which a pin was high, on the clock that all boards share. */
export interface Pulse {
  atMs: number;
  widthUs: number;
}

export interface BoardOptions {
  /** The level of each input at power-up. The emulator's pull-ups drive nothing. */
  inputs?: Record<number, boolean>;
  /** How fast the crystal runs, in parts per million. */
  ppm?: number;
  seed?: number;
}

export class Board {
  onByte: (byte: number) => void = () => {};
  onInstruction: ((address: number) => void) | undefined;
  instructions = 0;
  cycles = 0;

  private chip: Chip;
  private bootNs = 0;
  private readonly rate: number;
  private readonly inputs: Record<number, boolean>;
  private readonly random: () => number;
  private readonly recorded = new Map<number, Pulse[]>();
  private readonly roseMs: (number | undefined)[] = [];
  private readonly logBytes: number[] = [];

  constructor(
    private readonly elf: Elf,
    { inputs = {}, ppm = 0, seed = 1 }: BoardOptions = {},
  ) {
    this.rate = 1 + ppm / 1e6;
    this.inputs = { ...inputs };
    this.random = seeded(seed);
    this.chip = this.boot();
  }

  get nowMs(): number {
    return (this.bootNs + this.chip.clock.nanos / this.rate) / 1e6;
  }

  /** Cuts the power and restores it at once. */
  restart(): void {
    this.bootNs = this.nowMs * 1e6;
    this.chip = this.boot();
  }

  setInput(pin: number, high: boolean): void {
    this.inputs[pin] = high;
    this.chip.rp2040.gpio[pin]?.setInputValue(high);
  }

  receive(byte: number): void {
    this.chip.uart.receive(byte);
  }

  /** The finished pulses on `pin` that began in the given time. */
  pulses(pin: number, fromMs = 0, toMs = Number.POSITIVE_INFINITY): Pulse[] {
    return (this.recorded.get(pin) ?? []).filter(({ atMs }) => atMs >= fromMs && atMs < toMs);
  }

  /** When `pin` rose, if it is high. */
  highSinceMs(pin: number): number | undefined {
    return this.roseMs[pin];
  }

  /** Calls `listener` as `pin` changes, until the next restart. */
  watch(pin: number, listener: (high: boolean) => void): void {
    this.chip.rp2040.gpio[pin]?.addListener((state) => listener(state === GPIOPinState.High));
  }

  /** Everything logged so far, decoded by `defmt-print`. */
  log(): string[] {
    const args = ["-e", this.elf.path, "--log-format", "{t} {s}"];
    return run("defmt-print", args, { input: Buffer.from(this.logBytes) })
      .trimEnd()
      .split("\n");
  }

  runUntil(sharedMs: number): void {
    const { clock, rp2040 } = this.chip;
    const { core } = rp2040;
    const endNs = (sharedMs * 1e6 - this.bootNs) * this.rate;
    const before = this.instructions;
    while (clock.nanos < endNs) {
      if (core.waiting) {
        clock.tick(Math.min(clock.nanosToNextAlarm || CYCLE_NS, endNs - clock.nanos));
      } else {
        this.onInstruction?.(core.PC);
        const cycles = core.executeInstruction();
        this.instructions += 1;
        this.cycles += cycles;
        clock.tick(cycles * CYCLE_NS);
      }
    }
    if (this.instructions > before) this.drainLog();
  }

  private boot(): Chip {
    const chip = bootChip(this.elf, this.random);
    chip.uart.onByte = (byte) => this.onByte(byte);
    chip.rp2040.onBreak = () => this.crash();
    chip.rp2040.gpio.forEach((gpio, pin) => {
      gpio.setInputValue(this.inputs[pin] ?? false);
      const pulses = this.recorded.get(pin) ?? [];
      this.recorded.set(pin, pulses);
      this.roseMs[pin] = undefined;
      gpio.addListener((state) => {
        const atMs = this.roseMs[pin];
        if (atMs !== undefined) pulses.push({ atMs, widthUs: (this.nowMs - atMs) * 1e3 });
        this.roseMs[pin] = state === GPIOPinState.High ? this.nowMs : undefined;
      });
    });
    return chip;
  }

  private crash(): never {
    this.drainLog();
    throw new Error(`the firmware stopped at ${this.nowMs} ms:\n${this.log().join("\n")}`);
  }

  private drainLog(): void {
    const block = this.elf.symbols.get("_SEGGER_RTT");
    if (block === undefined) return;
    const { rp2040 } = this.chip;
    const field = (name: keyof typeof RTT): number => rp2040.readUint32(block + RTT[name]);
    for (let read = field("read"); read !== field("write"); read = field("read")) {
      this.logBytes.push(rp2040.readUint8(field("buffer") + read));
      rp2040.writeUint32(block + RTT.read, (read + 1) % field("size"));
    }
  }
}
