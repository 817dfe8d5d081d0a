/** Runs one sweep of the library on the host and on each emulated core, and compares the results. */

import { ALL_CORES, buildPrograms, type Core, runProgram } from "./qemu.ts";

function sweep(core: Core | "host"): Map<string, string> {
  return runProgram(core, buildPrograms(core, ["checksum"])("checksum"));
}

const host = sweep("host");
const emulated = ALL_CORES.map((core) => ({ core, sums: sweep(core) }));
for (const [part, sum] of host) {
  const wrong = emulated.filter(({ sums }) => sums.get(part) !== sum);
  const verdict = wrong.map(({ core, sums }) => `but ${sums.get(part)} on ${core}`).join(", ");
  console.log(`${part}: ${sum} on the host, ${verdict || `${ALL_CORES.join(", ")}`}`);
  if (wrong.length > 0) process.exitCode = 1;
}
