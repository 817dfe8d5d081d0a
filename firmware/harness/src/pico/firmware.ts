/** Builds the Pico's programs just as `cargo run --release` does. */

import { join } from "node:path";
import { type Elf, readElf } from "../elf.ts";
import { build, FIRMWARE } from "../tools.ts";

/** The example `standard-work` runs 32 tweens for 1,000 ticks. */
export const TWEEN_TICKS = 32 * 1000;

export function buildPico(kind: "bin" | "example", name: string): Elf {
  const file = build(["--release", `--${kind}=${name}`], { cwd: join(FIRMWARE, "pico") });
  return readElf(file(name));
}
