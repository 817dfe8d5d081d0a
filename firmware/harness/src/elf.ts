/** The little of a 32-bit little-endian ELF that the harness needs: its image and its symbols. */

import { readFileSync } from "node:fs";

const LOADABLE = 1;
const SYMBOL_TABLE = 2;

export interface Segment {
  /** Where the bytes are stored, which for initialised data is flash and not RAM. */
  address: number;
  bytes: Uint8Array;
}

export interface Elf {
  path: string;
  segments: Segment[];
  /** Addresses by mangled name. */
  symbols: Map<string, number>;
}

export function readElf(path: string): Elf {
  const file = readFileSync(path);
  const word = (offset: number): number => file.readUInt32LE(offset);
  const entries = (start: number, size: number, count: number): number[] =>
    Array.from({ length: count }, (_, index) => start + index * size);

  const segments = entries(word(28), file.readUInt16LE(42), file.readUInt16LE(44))
    .filter((header) => word(header) === LOADABLE && word(header + 16) > 0)
    .map((header) => ({
      address: word(header + 12),
      bytes: file.subarray(word(header + 4), word(header + 4) + word(header + 16)),
    }));

  const sections = entries(word(32), file.readUInt16LE(46), file.readUInt16LE(48));
  const table = sections.find((header) => word(header + 4) === SYMBOL_TABLE);
  const names = table === undefined ? undefined : sections[word(table + 24)];
  if (table === undefined || names === undefined) throw new Error(`${path} has no symbols`);

  const symbols = new Map<string, number>();
  for (const symbol of entries(word(table + 16), 16, word(table + 20) / 16)) {
    const name = word(names + 16) + word(symbol);
    symbols.set(file.toString("utf8", name, file.indexOf(0, name)), word(symbol + 4));
  }
  return { path, segments, symbols };
}

export function flashBytes(elf: Elf): number {
  return elf.segments.reduce((sum, segment) => sum + segment.bytes.length, 0);
}
