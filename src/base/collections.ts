/** Runs the lookups in order, until one finds something. */
export function firstNonEmpty<T>(lookups: (() => T[])[]): T[] {
  for (const lookup of lookups) {
    const found = lookup();
    if (found.length) return found;
  }
  return [];
}

/** `start` and all that can be reached from it, breadth first. Cycles are safe. */
export function reachable<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): T[] {
  const found = new Set(start);
  for (const item of found) for (const other of next(item)) found.add(other);
  return [...found];
}

/** Keeps the answers of a pure function. With `most` of them it starts afresh. */
export function memoised<T>(compute: (key: string) => T, most = 100_000): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let answer = known.get(key);
    if (answer === undefined) {
      if (known.size >= most) known.clear();
      answer = compute(key);
      known.set(key, answer);
    }
    return answer;
  };
}
