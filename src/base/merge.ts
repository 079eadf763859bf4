export interface Merged<T> {
  value: T;
  /** Both sides changed the same part, and theirs won. */
  clashed: boolean;
}

/** A three-way merge of an indivisible value. */
export function mergeWhole<T>(
  base: T,
  ours: T,
  theirs: T,
  same: (a: T, b: T) => boolean = Object.is,
): Merged<T> {
  if (same(ours, base) || same(ours, theirs)) return { value: theirs, clashed: false };
  return same(theirs, base) ? { value: ours, clashed: false } : { value: theirs, clashed: true };
}

/** Keeps what either side added, and drops what either side removed. */
export function mergeSet(base: string[] = [], ours: string[] = [], theirs: string[] = []): string[] {
  const stays = (item: string) => !base.includes(item) || (ours.includes(item) && theirs.includes(item));
  return [...new Set([...theirs, ...ours])].filter(stays);
}
