// The facts that a verdict rests on: each thing that its check read, with the value that it had.
import { join } from "node:path";
import { shortHash } from "../../base/hash.ts";
import { type Read, type ReadKind, type Snapshot, stampOf } from "../repository/index.ts";
import { ifCloned } from "../unchecked.ts";

export interface Fact {
  read: Read;
  kind: ReadKind;
  name: string;
  value: string;
}

const VALUES: Record<ReadKind, (name: string, snapshot: Snapshot) => string | Promise<string>> = {
  // An ignored file is on disk, but not in the tree.
  file: (path, { tree, git }) =>
    tree.files.get(path) ?? (tree.has(path) ? "folder" : stampOf(join(git.root, path)) && "ignored"),
  name: (stem, { tree }) => shortHash(tree.withStem(stem).join()),
  words: async (hashes, { tree }) => shortHash(JSON.stringify(await tree.pathsWithHashes(hashes))),
  commit: async (id, { history }) => {
    const { is, fork } = await history.standingOf(id);
    return `${is} ${fork}`;
  },
  date: async (time, { history }) => (await history.commitAt(Number(time))) ?? "",
  log: (_, { history }) => history.head,
  history: (_, { history }) => history.id,
  state: (_, { state }) => shortHash(state),
};

export function factOf(read: Read, value: string): Fact {
  const space = read.indexOf(" ");
  return { read, kind: read.slice(0, space) as ReadKind, name: read.slice(space + 1), value };
}

/** Many verdicts share each fact. */
const known = new WeakMap<Snapshot, Map<Read, Fact>>();

export async function factsAt(reads: Iterable<Read>, snapshot: Snapshot): Promise<Fact[]> {
  const all = known.get(snapshot) ?? new Map<Read, Fact>();
  known.set(snapshot, all);
  const facts: Fact[] = [];
  for (const read of reads) {
    let fact = all.get(read);
    if (!fact) {
      fact = factOf(read, "");
      fact.value = await VALUES[fact.kind](fact.name, snapshot);
      // A file that is not in the tree can come and go without git noticing.
      if (fact.kind !== "file" || snapshot.tree.files.has(fact.name)) all.set(read, fact);
    }
    facts.push(fact);
  }
  return facts;
}

/** The same facts as of `snapshot`; none if any of them no longer holds. */
export async function renewed(facts: Fact[], snapshot: Snapshot): Promise<Fact[] | undefined> {
  const now = await factsAt(
    facts.map(({ read }) => read),
    snapshot,
  );
  for (const [i, { kind, name, value }] of facts.entries()) {
    if (value === now[i]?.value) continue;
    // A `log` outlasts the commits that leave its path alone.
    if (kind !== "log" || (await ifCloned(snapshot.history.changesSince(value)))?.has(name) !== false)
      return undefined;
  }
  return now;
}

/** Leaves out most of the facts that are the same in both snapshots, in much less time than comparing them takes. */
export async function mayDiffer(facts: Fact[], before: Snapshot, after: Snapshot): Promise<Fact[]> {
  const { words = [], others = [] } = Object.groupBy(facts, ({ kind }) =>
    kind === "words" ? kind : "others",
  );
  const mayHold = words.length > 0 ? await after.tree.changedFilesTest(before.tree) : undefined;
  const isOfFiles = ({ kind }: Fact) => kind === "file" || kind === "name" || kind === "state";
  return [
    ...words.filter(({ name }) => mayHold?.(name)),
    ...(before.history === after.history ? others.filter(isOfFiles) : others),
  ];
}
