/** An RP2040 with a firmware in flash, and with rp2040js's faults mended from outside. */

import { BasePeripheral, type RP2040, Simulator } from "rp2040js";
import type { Elf } from "../elf.ts";
import { PacedUart } from "./uart.ts";

const FLASH_START = 0x1000_0000;
/** The vector table follows the second-stage boot loader, which is skipped with the boot ROM. */
const VECTOR_TABLE = FLASH_START + 0x100;
const UART0_PAGE = 0x40034;
const RING_OSCILLATOR_PAGE = 0x40060;
const RANDOM_BIT = 0x1c;

const ADCS = 0b0100000101;
const SBCS = 0b0100000110;

export interface Chip {
  rp2040: RP2040;
  clock: Simulator["clock"];
  uart: PacedUart;
}

export function bootChip(elf: Elf, random: () => number): Chip {
  const { rp2040, clock } = new Simulator();
  for (const { address, bytes } of elf.segments) rp2040.flash.set(bytes, address - FLASH_START);

  const uart = new PacedUart(rp2040);
  rp2040.peripherals[UART0_PAGE] = uart;
  rp2040.peripherals[RING_OSCILLATOR_PAGE] = new (class extends BasePeripheral {
    override readUint32(offset: number): number {
      return offset === RANDOM_BIT ? Number(random() < 0.5) : 0xffff_ffff;
    }
  })(rp2040, "ROSC");

  mendOverflowFlag(rp2040.core);
  rp2040.logger = {
    debug: () => {},
    warn: () => {},
    // SEV is only logged. It must also set the event register, or a task that wakes itself hangs.
    info: (_, message) => {
      if (message === "SEV") rp2040.core.eventRegistered = true;
    },
    error: (part, message) => {
      throw new Error(`${part}: ${message}`);
    },
  };

  rp2040.core.VTOR = VECTOR_TABLE;
  rp2040.core.reset();
  return { rp2040, clock, uart };
}

/**
 * ADCS and SBCS add the carry to an operand first. When that turns 0x7fffffff into 0x80000000 its
 * sign changes, and the overflow flag comes out inverted.
 */
function mendOverflowFlag(core: RP2040["core"]): void {
  type Arithmetic = (first: number, second: number) => number;
  const hidden = core as unknown as Record<"addUpdateFlags" | "substractUpdateFlags", Arithmetic>;
  const mended = (original: Arithmetic, instruction: number, carried: boolean): Arithmetic => {
    return (first, second) => {
      const wrong =
        second === 0x8000_0000 &&
        core.C === carried &&
        core.readUint16(core.PC - 2) >> 6 === instruction;
      const result = original.call(core, first, second);
      if (wrong) core.V = !core.V;
      return result;
    };
  };
  hidden.addUpdateFlags = mended(hidden.addUpdateFlags, ADCS, true);
  hidden.substractUpdateFlags = mended(hidden.substractUpdateFlags, SBCS, false);
}
