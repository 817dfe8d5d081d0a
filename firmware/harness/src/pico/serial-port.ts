/** Runs a board in real time behind a pseudo-terminal, as if it were on a USB serial adapter. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "./board.ts";

const BYTE_MS = (10 * 1000) / 115_200;

/** Keeps `board` running while `use` has the port's path. It throws if `socat` is missing. */
export async function withSerialPort(
  board: Board,
  use: (port: string) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "pico-"));
  const port = join(folder, "port");
  const socat = spawn("socat", [`PTY,link=${port},rawer`, "STDIO"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  let clock: NodeJS.Timeout | undefined;
  try {
    await once(socat, "spawn");
    while (!existsSync(port)) {
      if (socat.exitCode !== null) throw new Error("socat made no pseudo-terminal");
      await sleep(5);
    }
    const offsetMs = board.nowMs - performance.now();
    const catchUp = (): void => board.runUntil(performance.now() + offsetMs);
    board.onByte = (byte) => socat.stdin.write(Buffer.of(byte));
    socat.stdout.on("data", (bytes: Buffer) => {
      catchUp();
      for (const byte of bytes) {
        board.runUntil(board.nowMs + BYTE_MS);
        board.receive(byte);
      }
    });
    clock = setInterval(catchUp, 1);
    await use(port);
  } finally {
    clearInterval(clock);
    board.onByte = () => {};
    socat.stdout.removeAllListeners("data");
    socat.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
