import { toolError } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import { shownTitle } from "../../entry/bounds.ts";
import { type Entry, titleOf } from "../../entry/entry.ts";
import { normaliseId } from "../../entry/fields.ts";
import { parseFile } from "../../entry/parse.ts";
import type { ChangeRecord } from "../../store/change-log.ts";
import type { SavedVersion } from "../../store/history.ts";
import { rootOf } from "../../store/root.ts";
import { matchEntries, resolveEntry } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { hasOverwritten } from "./deleted.ts";

/** A row of `history`. `read` gives its bytes, if they were kept. */
export interface Version extends Omit<ChangeRecord, "key"> {
  /** Where the file was, for a version that the log does not know. */
  home?: string;
  /** History has no copy of it. */
  missing?: boolean;
  read?(): Promise<Buffer | undefined>;
}

/** The id that `reference` names among the entries or, failing that, the forgotten ones. */
export function resolveEverStored({ catalog, history }: Knowledge, reference: string): string {
  const id = normaliseId(reference);
  const matches = matchEntries(catalog, reference);
  // An id such as `intro` may also be the name of the file that has lost it.
  const [last] = matches.length && !catalog.get(id) ? history.changes(id) : [];
  if (matches.some((file) => file.key === last?.key && hasOverwritten(file, last))) return id;
  if (matches.length) return resolveEntry(catalog, reference).id;
  if (history.versions(id).length || !history.changes(id).next().done) return id;
  const name = fold(shownTitle(reference));
  const forgotten = new Map<string, string>();
  for (const change of history.changes()) {
    const title = shownTitle(change.title);
    const fits = fold(title) === name || (id.length >= 4 && change.id.startsWith(id));
    if (fits && !catalog.get(change.id) && !forgotten.has(change.id)) forgotten.set(change.id, title);
  }
  if (forgotten.size < 2) return forgotten.keys().next().value ?? resolveEntry(catalog, reference).id;
  throw toolError(
    "ambiguous",
    `${forgotten.size} forgotten entries match`,
    "pass the id of one of the candidates",
    {
      candidates: [...forgotten].slice(0, 10).map(([id, title]) => ({ id, title })),
    },
  );
}

/** Newest first. `others` are versions kept elsewhere, such as git's. */
export function versionsOf(
  { catalog, history, files }: Knowledge,
  id: string,
  others: Version[] = [],
): Version[] {
  const entry = catalog.get(id);
  const saved = new Map(history.versions(id).map((copy) => [copy.version, copy]));
  const readerOf = (version: string) => async () => {
    const file = entry?.version === version ? files.read(entry.key) : undefined;
    return file && "bytes" in file ? file.bytes : saved.get(version)?.read();
  };
  const logged = [...history.changes(id)];
  // A version that an editor or another program wrote.
  const external = (version: string, title: string, time: number): Version => {
    const date = new Date(time).toISOString();
    return { id, title, version, date, action: "external", read: readerOf(version) };
  };
  const copied = (copy: SavedVersion, time = copy.savedAt) =>
    external(copy.version, titleOf(parseFile(copy.read()), logged[0]?.key ?? entry?.key ?? id), time);
  const rows = logged.flatMap(({ key: _, ...change }, i): Version[] => {
    const missing = !saved.has(change.version) && entry?.version !== change.version;
    const row = { ...change, missing, read: readerOf(change.version) };
    // The replaced version is an external edit, unless the previous logged change produced it.
    const replaced = saved.get(change.action === "deleted" ? change.version : (change.previous ?? ""));
    const isExternal = replaced && !made(logged[i + 1], replaced.version);
    return isExternal ? [row, copied(replaced, Date.parse(change.date))] : [row];
  });
  const listed = new Set(rows.map(({ version }) => version));
  for (const copy of saved.values()) if (!listed.has(copy.version)) rows.push(copied(copy));
  const versions = interleaved(rows, others);
  const isUnlogged = entry && !made(logged[0], entry.version);
  return isUnlogged ? [external(entry.version, entry.title, entry.modified), ...versions] : versions;
}

/** Merges two newest-first lists by date. Each keeps its own order, even if its dates disagree. */
export function interleaved<T extends Version>(own: T[], others: T[]): T[] {
  const merged: T[] = [];
  let next = 0;
  for (const version of own) {
    for (; Date.parse(others[next]?.date ?? "") > Date.parse(version.date); next++)
      merged.push(others[next] as T);
    merged.push(version);
  }
  return merged.concat(others.slice(next));
}

function made(change: ChangeRecord | undefined, version: string): boolean {
  return change?.version === version && change.action !== "deleted";
}

export async function findVersion(versions: Version[], name: string): Promise<Version & { bytes: Buffer }> {
  const matching = versions.filter(
    ({ version }) => version === name || (name.length >= 4 && version.startsWith(name)),
  );
  if (new Set(matching.map(({ version }) => version)).size > 1) {
    throw toolError("ambiguous", `Several versions start with ${name}`, "pass the whole version");
  }
  for (const version of matching) {
    const bytes = await version.read?.();
    if (bytes) return { ...version, bytes };
  }
  const cause = matching.length ? "has no copy in history" : "is not one of this entry's";
  throw toolError("not_found", `That version ${cause}`, "call history without version to see the others");
}

/** Where the entry's file last was. The log is a file that anyone can edit, so the key is checked. */
export function lastKeyOf({ history }: Knowledge, id: string): string | undefined {
  const [last] = history.changes(id);
  return last && /\.md$/i.test(last.key) && !/(?:^|[\\/])\./.test(last.key) ? last.key : undefined;
}

/** Whether the entry inherited another note's id, as a new file at that note's path or a rewritten copy of it. */
export function hasReusedId({ catalog, history }: Knowledge, entry: Entry): boolean {
  const { id, key, title, version, declaresId } = entry;
  if (history.copyOf(id, version)) return false;
  const [last] = history.changes(id);
  if (!last) return catalog.departed.has(id);
  if (declaresId) return last.key !== key && fold(last.title) !== fold(title) && !entry.titleIsInferred;
  const written = history.copyOf(id, last.version)?.read();
  return last.action === "deleted" || (written !== undefined && parseFile(written).fields.id === id);
}

/** What was taken out of an entry before it was shared must not reach the team through an undo. */
export function isPrivateDraft(knowledge: Knowledge, id: string, version: string): boolean {
  if (rootOf(knowledge.catalog.get(id)?.key ?? lastKeyOf(knowledge, id) ?? "").isPrivate) return false;
  const changes = [...knowledge.history.changes(id)].filter((change) =>
    [change.version, change.previous].includes(version),
  );
  return changes.length > 0 && changes.every(({ key }) => rootOf(key).isPrivate);
}
