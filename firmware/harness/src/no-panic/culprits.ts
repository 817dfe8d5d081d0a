/** Finds, in the assembly of a link that failed, where our code enters a path to a panic. */

/** A function, or a constant such as a vtable. Other local labels are inside one of those. */
const SYMBOL = /(?:[A-Za-z_]|\.Lanon|\.Lvtable|\.Lalloc)[\w.$]*/.source;
const LABEL = new RegExp(`^(${SYMBOL}):`);
/** A call, or an address taken for a later one. */
const BRANCH = new RegExp(`^\\s+(?:bl?|\\.long)\\s+(${SYMBOL})`);
const FILE = /^\s+\.file\s+(\d+)\s+.*"([^"]*)"/;
const LINE = /^\s+\.loc\s+(\d+)\s+([1-9]\d*)/;

interface Call {
  caller: string;
  callee: string;
  /** The nearest line of the library before the call. */
  place: string;
}

function readCalls(assembly: string): Call[] {
  const files = new Map<string, string>();
  const calls: Call[] = [];
  let [caller, place] = ["", ""];
  for (const text of assembly.split("\n")) {
    const [label, callee] = [LABEL.exec(text)?.[1], BRANCH.exec(text)?.[1]];
    const [file, line] = [FILE.exec(text), LINE.exec(text)];
    if (label !== undefined) [caller, place] = [label, ""];
    if (callee !== undefined) calls.push({ caller, callee, place });
    if (file?.[1] && file[2] && !/\/(rustc|library|registry)\//.test(text))
      files.set(file[1], file[2]);
    if (line?.[1] && files.has(line[1])) place = `${files.get(line[1])}:${line[2]}`;
  }
  return calls;
}

export function culprits(assembly: string, undefinedSymbol: string): string[] {
  const calls = readCalls(assembly);
  const inCore = (name: string): boolean => !/microtween|no_panic/.test(name);
  const panics = new Set([undefinedSymbol, "_defmt_panic"]);
  for (const name of panics) {
    for (const { caller, callee } of calls) {
      if (callee === name && inCore(caller)) panics.add(caller);
    }
  }
  const entries = calls.filter(({ caller, callee }) => panics.has(callee) && !panics.has(caller));
  return [
    ...new Set(entries.map(({ caller, callee, place }) => `${place} ${caller} -> ${callee}`)),
  ];
}
