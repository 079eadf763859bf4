import type { Entry } from "../entry/entry.ts";
import { lineageOf } from "../knowledge/catalog/index.ts";
import { CONFLICT_LINK } from "../knowledge/doubts/index.ts";
import { type Version, versionsOf } from "../knowledge/read/index.ts";
import type { Stores } from "./conflicts.ts";
import { copyIdOf } from "./merge/conflict-copy.ts";
import { readNotice } from "./merge/conflict-notice.ts";

export interface Authorship {
  author?: string;
  date?: string;
}

/** Who wrote the entry first, and when: by git if it is shared, else by the store's own history. */
export async function creationOf(stores: Stores, entry: Entry): Promise<Authorship> {
  const first = (await writesTo(stores, entry)).at(-1);
  return { author: first?.source, date: first?.date };
}

/** Who made each side's edit, and when. It reads the same on every machine, as "local" and "remote" do not. */
export async function editorsOf(
  stores: Stores,
  original: Entry,
  copy: Entry,
): Promise<[Authorship, Authorship]> {
  const rival =
    lineageOf(stores.knowledge.catalog, original).find(({ id }) =>
      copy.links.some(({ type, target }) => type === CONFLICT_LINK && target === id),
    ) ?? original;
  const [writes, copyWrites] = await Promise.all([writesTo(stores, rival), writesTo(stores, copy)]);
  const merge = copyWrites.at(-1);
  const until = merge ? Date.parse(merge.date) : Infinity;
  const earlier = writes.filter(
    ({ version, date }) => version !== merge?.version && Date.parse(date) <= until,
  );
  const lost = await writeInCopy(earlier, rival, copy);
  // An edit that was not committed before the merge is only in the copy.
  const loser = lost ?? merge;
  const rivals = earlier.filter((write) => write !== lost);
  const { base } = readNotice(copy);
  const winner =
    rivals.find(({ source, fileVersion }) => source !== loser?.source && fileVersion !== base) ?? rivals[0];
  return [
    { author: winner?.source, date: winner?.date },
    { author: loser?.source, date: loser?.date },
  ];
}

/** The write whose text became the conflict copy, whose id is derived from it. */
async function writeInCopy(writes: Version[], original: Entry, copy: Entry): Promise<Version | undefined> {
  for (const write of writes) {
    const bytes = await write.read?.();
    if (bytes && copyIdOf(original.id, bytes) === copy.id) return write;
  }
  return undefined;
}

async function writesTo(
  { knowledge, sync }: Stores,
  { id }: Entry,
): Promise<(Version & { fileVersion?: string })[]> {
  const commits = (await sync?.versions(id)) ?? [];
  return commits.length ? commits : versionsOf(knowledge, id);
}
