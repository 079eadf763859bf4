import { utimesSync } from "node:fs";
import { sleep } from "../base/async.ts";
import { InkwellError, invalid } from "../base/errors.ts";
import { refuseLargeEntry } from "../base/limits.ts";
import { describeFile, type EntryData } from "../entry/entry.ts";
import { refuseNewSecrets } from "../entry/new-secrets.ts";
import { parseFile } from "../entry/parse.ts";
import type { Transaction } from "../knowledge/files/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import type { PlannedHub } from "../knowledge/projects/index.ts";
import { isPinned } from "../knowledge/roots/index.ts";
import {
  createHub,
  DOCUMENT_FORMATS,
  privateEntriesNamed,
  refuseOversized,
  routeFor,
  stampReferenced,
} from "../knowledge/write/index.ts";
import { Root, rootOf } from "../store/root.ts";
import type { Draft, Skip, Source } from "./draft.ts";
import { assignIdsAndPaths, bytesOf, type Destination, hubsFor, isUsableKey } from "./plan.ts";

export interface ImportReport {
  format: string;
  imported: number;
  /** Entries that an earlier run imported. */
  existing: number;
  /** Those of them that are in the checkout, and so not in the store itself. */
  in_checkout?: number;
  /** The projects that the import created. */
  projects: string[];
  /** The titles of those that are pinned or have `commands`, and so act from now on. */
  rules?: string[];
  skipped: Skip[];
}

// The write lock is released after each batch, for long enough that a waiting process gets it.
const BATCH_MS = 250;
const PAUSE_MS = 25;

/** Adds what the store lacks, and never changes an entry that it has. */
export async function importEntries(
  knowledge: Knowledge,
  source: Source,
  { dryRun = false, ...destination }: Destination & { dryRun?: boolean },
): Promise<ImportReport> {
  await knowledge.refresh();
  const run = new ImportRun(knowledge, source, destination);
  // Private notes go first, so that links to them are known for what they are.
  const isPrivate = ({ fields, original }: Draft) => Boolean(fields.private ?? original?.file.fields.private);
  const drafts = assignIdsAndPaths(knowledge, source, destination).sort(
    (a, b) => Number(isPrivate(b)) - Number(isPrivate(a)),
  );
  let done = 0;
  const importBatch = async (transaction?: Transaction) => {
    const end = performance.now() + BATCH_MS;
    for (let draft = drafts[done]; draft && performance.now() < end; draft = drafts[done]) {
      await run.importOne(draft, transaction);
      done++;
      knowledge.options.progress?.("Importing", done, drafts.length);
    }
  };
  while (done < drafts.length) {
    await (dryRun ? importBatch() : knowledge.write(importBatch));
    if (!dryRun && done < drafts.length) await sleep(PAUSE_MS);
  }
  return run.report;
}

class ImportRun {
  readonly report: ImportReport;
  readonly #knowledge: Knowledge;
  readonly #source: Source;
  readonly #destination: Destination;
  readonly #origins = new Map<string, string>();
  readonly #newHubs = new Set<string>();
  readonly #lastActions = new Map<string, string>();

  constructor(knowledge: Knowledge, source: Source, destination: Destination) {
    this.#knowledge = knowledge;
    this.#source = source;
    this.#destination = destination;
    this.report = {
      format: source.format,
      imported: 0,
      existing: 0,
      projects: [],
      skipped: [...source.skipped],
    };
    for (const { id, action } of knowledge.history.changes())
      if (!this.#lastActions.has(id)) this.#lastActions.set(id, action);
  }

  /** Without a transaction this is a dry run. */
  async importOne(draft: Draft, transaction?: Transaction): Promise<void> {
    const skip = (reason: string) => void this.report.skipped.push({ path: draft.origin, reason });
    const first = this.#origins.get(draft.id);
    const stored = this.#knowledge.catalog.get(draft.id);
    try {
      if (first) return skip(`it has the same id as ${first}`);
      if (stored?.body === draft.body && rootOf(stored.key).isInCheckout)
        this.report.in_checkout = (this.report.in_checkout ?? 0) + 1;
      if (stored?.body === draft.body) this.report.existing++;
      else if (stored) skip("it was imported before and the two differ now; the entry stays as it is");
      else if (this.#lastActions.get(draft.id) === "deleted")
        skip("it was forgotten here; history can restore it");
      else await this.#add(draft, transaction);
      this.#origins.set(draft.id, draft.origin);
    } catch (error) {
      // A validation error skips only this note. An I/O error ends the run, which is safe to repeat.
      if (!(error instanceof InkwellError) || ["io", "version_conflict"].includes(error.code)) throw error;
      skip(error.message.replace(/^.|\.$/g, (end) => (end === "." ? "" : end.toLowerCase())));
    }
  }

  async #add(draft: Draft, transaction?: Transaction): Promise<void> {
    const knowledge = this.#knowledge;
    const { catalog, options } = knowledge;
    const { id, title, path = "", modified } = draft;
    const { part_of, newHub } = hubsFor(catalog, draft, this.#destination);
    const checked = bytesOf(draft, part_of, false);
    refuseLargeEntry(checked.length);
    const file = parseFile(checked);
    const entry = { ...describeFile(file, path), id };
    // Exported files may be hand-written, so the limits on tool arguments do not apply to them.
    if (!this.#source.verbatim || !draft.original)
      refuseOversized({ ...entry, tags: file.fields.tags, cues: undefined });
    if (!options.allowSecrets) refuseNewSecrets([file.text]);

    const replaced = catalog.get(entry.supersedes);
    if (replaced && !replaced.superseded_by && isPinned(knowledge, replaced))
      throw invalid("It supersedes a pinned entry; unpin that first.");

    if (transaction) {
      const note = { action: "imported", source: this.#source.format, reason: `From ${draft.origin}` };
      const root = this.#rootFor({ ...entry, newHub }, draft);
      await createHub({ knowledge, transaction, caller: { name: note.source } }, newHub, root.keyOf(""));
      const samePath = isUsableKey(knowledge, root, path);
      const key = samePath
        ? root.keyOf(path)
        : transaction.keyFor(title, id.replace(/[^\w-]/g, "").slice(0, 36), root);
      const bytes = samePath && this.#source.verbatim ? bytesOf(draft, part_of, true) : checked;
      const written = await transaction.put(key, bytes, note);
      // Restore the mtime, which is the date of an entry that states none.
      if (modified) utimesSync(knowledge.files.pathOf(key), new Date(), new Date(modified));
      if (modified) knowledge.reread(written);
      await stampReferenced(knowledge, transaction, { ...written, links: [], checked: {} });
    }
    if (newHub && !this.#newHubs.has(newHub.fields.id)) {
      this.#newHubs.add(newHub.fields.id);
      this.report.projects.push(newHub.fields.title);
    }
    this.report.imported++;
    if ((entry.inkwell_pinned || entry.commands) && !entry.superseded_by && !entry.deprecated)
      this.report.rules = [...(this.report.rules ?? []), entry.title];
  }

  /** Only a sync route shares an imported note. One that names a private entry stays private with it. */
  #rootFor(entry: EntryData & { id: string; newHub?: PlannedHub }, draft: Draft): Root {
    const knowledge = this.#knowledge;
    // Nobody chose the project of a personal memory: it is only where the user happened to be.
    const isDefaulted = draft.project !== undefined && !DOCUMENT_FORMATS.includes(this.#source.format);
    const root = routeFor(knowledge, { ...entry, isDefaulted });
    const linking = { ...entry, key: root.keyOf(draft.path ?? "") };
    return privateEntriesNamed(knowledge.catalog, linking, entry.links).length > 0 ? Root.OWN : root;
  }
}
