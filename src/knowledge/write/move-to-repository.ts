import { InkwellError } from "../../base/errors.ts";
import { hasAnchors } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { secretsIn } from "../../entry/secrets.ts";
import { isInRepository } from "../../store/checkout-folder.ts";
import { joinKey, splitKey } from "../../store/entry-files.ts";
import { byKey, type Catalog } from "../catalog.ts";
import { isCurrent, latestOf, lineageOf } from "../chains.ts";
import type { Knowledge } from "../knowledge.ts";
import { hubsOf } from "../projects.ts";
import { resolveEntry } from "../resolve-entry.ts";
import { textOf } from "./guards.ts";

/** The private entries that would have gone into the repository had it been there. A chain moves whole or not at all. */
export function entriesToMove(knowledge: Knowledge): Entry[] {
  const { catalog } = knowledge;
  const isFit = (entry: Entry) => {
    // An entry that names code or a file may have joined the project by that alone.
    const isTeams =
      rulesOf(catalog.schema, entry.type).membership === "required" ||
      (!hasAnchors(entry.anchors) && !entry.resource);
    return isTeams && !obstacleToMoving(knowledge, entry);
  };
  return [...catalog.all().filter((entry) => isFit(entry) && chainOf(catalog, entry).every(isFit))].sort(
    byKey,
  );
}

/** The entries that the user has named, each with the private part of its chain. */
export function namedEntriesToMove(knowledge: Knowledge, names: string[]): Entry[] {
  const { catalog } = knowledge;
  const chains = names.flatMap((name) => chainOf(catalog, resolveEntry(catalog, name)));
  const entries = [...new Set(chains)].filter(({ key }) => !isInRepository(key));
  for (const entry of entries) {
    const obstacle = obstacleToMoving(knowledge, entry);
    if (obstacle)
      throw new InkwellError(
        "invalid",
        `Nothing was moved, as "${entry.title}" (${entry.id}) ${obstacle}; leave it out, or store a new entry with project ".".`,
      );
  }
  return entries.sort(byKey);
}

const chainOf = (catalog: Catalog, entry: Entry) => lineageOf(catalog, latestOf(catalog, entry));

function obstacleToMoving({ catalog, memory }: Knowledge, entry: Entry): string | undefined {
  const hubs = hubsOf(catalog, entry);
  if (splitKey(entry.key).root) return "is shared already";
  if (rulesOf(catalog.schema, entry.type).membership_target) return "is a project's hub";
  if (hubs.length !== 1 || hubs[0]?.id !== memory?.hubId) return "is not of this project alone";
  if (entry.private) return "is marked private";
  if (entry.problem) return "has broken frontmatter";
  if (catalog.copiesOf(entry.id).some(({ key, body }) => isInRepository(key) && body !== entry.body))
    return "is in the repository already, with another text";
  return secretsIn(textOf(entry)).length > 0 ? "holds what looks like a secret" : undefined;
}

/** The project's current entries in the user's own store, except those that were marked private. */
export function unsharedEntries({ catalog, memory }: Knowledge): Entry[] {
  return [...catalog.all()].filter(
    (entry) =>
      !splitKey(entry.key).root &&
      !entry.private &&
      isCurrent(catalog, entry) &&
      hubsOf(catalog, entry).some(({ id }) => id === memory?.hubId),
  );
}

/** The private file is deleted last, so a crash loses nothing, and running it again finishes the move. */
export async function moveToRepository(knowledge: Knowledge, { key }: Entry): Promise<void> {
  const { catalog, files, memory } = knowledge;
  if (!memory) throw new InkwellError("invalid", 'This checkout has no .inkwell/; run "inkwell init".');
  const root = memory.folder.entriesRoot;
  await knowledge.write(async (transaction) => {
    const entry = catalog.byKey.get(key);
    if (!entry) return;
    const note = { action: "shared", reason: "Moved to the repository" };
    const bytes = transaction.render(entry, { fields: {} });
    const same = joinKey(root, key);
    const there = files.read(same);
    if (!there || !("bytes" in there) || !there.bytes.equals(bytes))
      await transaction.put(there ? transaction.keyFor(entry.title, entry.id, root) : same, bytes, note);
    const left = catalog.byKey.get(key);
    if (left?.version !== entry.version)
      throw new InkwellError("io", `${key} changed while it was moved; try again.`);
    await transaction.delete(left, note);
  });
}
