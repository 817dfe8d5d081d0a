/** Builds the Pico's programs just as `cargo run --release` does. */

import { join } from "node:path";
import { type Elf, readElf } from "../elf.ts";
import { build, FIRMWARE } from "../tools.ts";

export function buildPico(kind: "bin" | "example", name: string): Elf {
  const file = build(["--release", `--${kind}=${name}`], { cwd: join(FIRMWARE, "pico") });
  return readElf(file(name));
}
