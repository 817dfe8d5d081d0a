/** Repeatable numbers in [0, 1), from a Weyl sequence through a 32-bit mixer. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x632b_e5ab);
  return () => {
    state = (state + 0x9e37_79b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x21f0_aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a_2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32;
  };
}
