// The `anchors` key: where in a repository each thing that an entry names was found.
//
//   anchors:
//     "@repository": 5d41402abc4b
//     pool.ts: src/db/pool.ts@3f2a1bc9d0
//     MAX_IDLE: src/db/pool.ts@3f2a1bc9d0+ 8a7b6c5d
//     "@quote 1f0c9e2b": src/db/pool.ts@3f2a1bc9d0 14be0a77c01d9e35
//     drainPool: excused

/** The frontmatter value: each name, as the entry writes it, with its formatted anchor. */
export type AnchorRecord = Record<string, string>;

/** Its value is a hash of the repository's address. It also tells this key from another tool's `anchors`. */
export const REPOSITORY_KEY = "@repository";

/** In place of an anchor: the name or quote is gone, and somebody has confirmed the entry all the same. */
export const EXCUSED = "excused";

export interface Anchor {
  path: string;
  /** A commit of the main branch, which outlives squashes and rebases. Empty before the first commit. */
  commit: string;
  /** The code came after `commit`: it was on a branch, or not committed yet. */
  isAhead: boolean;
  /** Of the code that the entry speaks of. A plain path has none. */
  hash?: string;
}

export const COMMIT_DIGITS = 12;

export function formatAnchor({ path, commit, isAhead, hash }: Anchor): string {
  return `${path}@${commit.slice(0, COMMIT_DIGITS)}${isAhead ? "+" : ""}${hash ? ` ${hash}` : ""}`;
}

/** None if the record has no anchor for `ref`, or a damaged one. */
export function anchorOf(record: AnchorRecord | undefined, ref: string): Anchor | undefined {
  const text = record && Object.hasOwn(record, ref) ? record[ref] : undefined;
  const [, path, commit = "", ahead, hash] =
    /^(.+)@([0-9a-f]{7,64})?(\+)?(?: ([0-9a-f]+))?$/.exec(text ?? "") ?? [];
  return path ? { path, commit, isAhead: Boolean(ahead), hash } : undefined;
}

/** Whether anything that the entry names was found. */
export function hasAnchors(record: AnchorRecord = {}): boolean {
  return Object.keys(record).length > 1;
}

/** The names that the entry was confirmed without. */
export function excusedNames(record: AnchorRecord = {}): string[] {
  return Object.keys(record).filter((ref) => record[ref] === EXCUSED && !ref.startsWith("@quote "));
}
