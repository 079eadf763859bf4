// A write to `.inkwell/` is safe only once it is committed. Until then `git clean`, `git stash`, `git reset` or the
// removal of a worktree takes it away. History still has it, so it can be found and brought back.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InkwellError, ignoring } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { readState, writeState } from "../../base/state-file.ts";
import { clip, collapse, plural } from "../../base/text.ts";
import { DAY_MS } from "../../base/time.ts";
import { readPlainFile } from "../../code/repository/index.ts";
import { describeFile } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { repositoryIdAt, worktreesOf } from "../../git/repository.ts";
import type { History } from "../../store/history.ts";
import type { Layout } from "../../store/layout.ts";
import { INKWELL_FOLDER, pathInRoot, rootOf } from "../../store/root.ts";
import type { Catalog } from "../catalog/index.ts";
import { effectTest, openWrites, type Write } from "./checkout-writes.ts";

export interface LostWrite extends Write {
  id: string;
  bytes: Buffer;
  /** The last version before it that was not lost, if there is one. */
  base?: Buffer;
}

interface Committed {
  time: number;
  bytes: Buffer;
  isMadeHere: boolean;
}

const ENTRIES = `${INKWELL_FOLDER}/entries`;
const MOST_NAMED = 3;
/** A commit that a pull brings may be this much older than the write that it displaced. */
const LOOK_BACK_MS = 30 * DAY_MS;

export class LostWrites {
  readonly #catalog: Catalog;
  readonly #history: History;
  readonly #layout: Layout;
  readonly #told = new Set<string>();
  #writes = { stamp: "", all: [] as Write[], checkouts: [] as string[] };
  #found: { state: string; lost: LostWrite[] } | undefined;

  constructor(catalog: Catalog, history: History, layout: Layout) {
    this.#catalog = catalog;
    this.#history = history;
    this.#layout = layout;
  }

  /** The writes to this repository's checkouts that are in no file and no commit. By default it is the store's own. */
  async find(checkout = this.#layout.checkout?.checkout): Promise<LostWrite[]> {
    if (!checkout) return [];
    const { stamp, all, checkouts } = this.#openWrites();
    const times = checkouts.map((path) => statSync(join(path, ENTRIES), { throwIfNoEntry: false })?.mtimeMs);
    const state = [checkout, stamp, this.#catalog.revision, ...times].join();
    if (this.#found?.state !== state || this.#found.lost.length > 0) {
      const repository = all.length ? repositoryIdAt(checkout) : "";
      const suspects = all.filter((write) => this.#mayBeLost(write, checkout, repository));
      this.#found = { state, lost: suspects.length ? await this.#lostAmong(suspects, checkout) : [] };
    }
    return this.#found.lost;
  }

  /** A warning that lists the lost writes. Without `repeats`, each is reported once in a process. */
  async warning(checkout: string | undefined, repeats: boolean): Promise<string[]> {
    const isTold = ({ change }: Write) => this.#told.has(change.version);
    // Asking git again on every call would slow them all.
    if (!repeats && this.#found?.lost.some(isTold)) return [];
    const lost = await this.find(checkout);
    if (lost.length === 0) return [];
    for (const { change } of lost) this.#told.add(change.version);
    const names = lost.slice(0, MOST_NAMED).map(({ id, change }) => {
      const name = `"${clip(collapse(change.title), 80)}" (${id.slice(0, 8)})`;
      return this.#catalog.get(id) ? `an edit of ${name}` : name;
    });
    const more = lost.length > MOST_NAMED ? ` and ${plural(lost.length - MOST_NAMED, "other")}` : "";
    return [
      `Gone from .inkwell/ and on no branch, as after git clean, git stash or a removed worktree: ${names.join(", ")}${more}. The user can run "inkwell recover" to bring it back, or "inkwell recover --discard" if it was meant to go.`,
    ];
  }

  #openWrites() {
    const { stamp } = this.#history;
    if (this.#writes.stamp !== stamp) {
      const all = openWrites(this.#history.changesInCheckouts());
      this.#writes = {
        stamp,
        all,
        checkouts: [...new Set(all.flatMap(({ change }) => change.checkout ?? []))],
      };
    }
    return this.#writes;
  }

  /** A quick test, without git: its file in this checkout differs now, or that in another worktree is gone. */
  #mayBeLost(write: Write, checkout: string, repository: string): boolean {
    const { change } = write;
    const isHere = rootOf(change.key) === this.#layout.checkout?.entriesRoot;
    const entry = isHere ? this.#catalog.byKey.get(change.key) : undefined;
    if (entry) return entry.version !== change.version;
    const isOurs = isHere || change.repository === repository || change.checkout === checkout;
    return isOurs && !existsSync(join((!isHere && change.checkout) || checkout, pathOf(write)));
  }

  /** Leaves out what a commit or another worktree has. Git is asked about each write until it is found there. */
  async #lostAmong(suspects: Write[], checkout: string): Promise<LostWrite[]> {
    const record = join(this.#layout.state, "committed.json");
    const settled = new Set(readState<{ versions: string[] }>(record).versions);
    const unsettled = suspects.filter(({ change }) => !settled.has(change.version));
    const worktrees = unsettled.length ? worktreesOf(checkout) : [];
    const isInWorktree = (write: LostWrite) =>
      worktrees.some((folder) => readPlainFile(join(folder, pathOf(write)))?.equals(write.bytes));
    const open = unsettled
      .flatMap((write) => this.#load(write) ?? [])
      .filter((write) => !isInWorktree(write));
    // Without git, a file that is on another branch cannot be told from a lost one.
    const commits = open.length > 0 && (await commitsOf(open, checkout).catch(ignoring(InkwellError)));
    if (!commits) return [];
    const commitsFor = (write: Write) => commits.get(pathOf(write)) ?? [];
    const based = open.map((write) => ({ ...write, base: this.#baseOf(write, commitsFor(write)) }));
    const { kept = [], lost = [] } = Object.groupBy(based, (write) =>
      this.#isKept(write, commitsFor(write)) ? "kept" : "lost",
    );
    if (kept.length && existsSync(this.#layout.state))
      writeState(record, { versions: [...settled, ...kept.map(({ change }) => change.version)] });
    return lost;
  }

  #baseOf({ id, change, earlier, overtakenFrom }: LostWrite, commits: Committed[]): Buffer | undefined {
    const surviving = [
      overtakenFrom,
      this.#catalog.get(id)?.version,
      ...commits.flatMap(({ bytes }) => versionsOf(bytes)),
    ];
    const version = [...earlier].findLast((candidate) => surviving.includes(candidate));
    return this.#history.copyOf(change.id, version ?? "")?.read();
  }

  /** Whether the entry or a commit has the write's changes, or the user has edited it by hand since. */
  #isKept(write: LostWrite, commits: Committed[]): boolean {
    const hasIt = effectTest(write.base && describe(write.base), describe(write.bytes));
    const texts = [this.#catalog.get(write.id) ?? [], commits.map(({ bytes }) => describe(bytes))].flat();
    if (texts.some(hasIt)) return true;
    if (write.overtakenFrom) return false;
    const isNew = ({ bytes }: Committed) => !versionsOf(bytes).some((version) => write.earlier.has(version));
    const later = commits.filter(
      (commit) => commit.time > Date.parse(write.change.date) - 1000 && isNew(commit),
    );
    const entry = this.#catalog.byKey.get(write.change.key);
    if (!entry) return later.length > 0;
    const isFromGit = commits.some(({ bytes }) => versionsOf(bytes).includes(entry.version));
    return later.some(({ isMadeHere }) => isMadeHere) || !(isFromGit || write.earlier.has(entry.version));
  }

  /** None if history has no copy, or if the file has only been moved. */
  #load(write: Write): LostWrite | undefined {
    const { change } = write;
    const bytes = this.#history.copyOf(change.id, change.version)?.read();
    if (!bytes) return undefined;
    const id = parseFile(bytes).fields.id ?? change.id;
    const { key = change.key } = this.#catalog.get(id) ?? {};
    const isMoved = key !== change.key && rootOf(key) === rootOf(change.key);
    return isMoved ? undefined : { ...write, id, bytes };
  }
}

const pathOf = ({ change }: Write) => `${ENTRIES}/${pathInRoot(change.key)}`;
const describe = (bytes: Buffer) => describeFile(parseFile(bytes), "");

/** A checkout may have the file with other line ends than git has. */
function versionsOf(bytes: Buffer): string[] {
  const withCrlf = Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return [shortHash(bytes), shortHash(withCrlf)];
}

/** The committed versions of the written files, by path. */
async function commitsOf(writes: Write[], checkout: string): Promise<Map<string, Committed[]>> {
  // An undo or a confirmation leaves a text that may have been committed long ago.
  const earliestFor = ({ change: { action, date } }: Write) =>
    action === "restored" || action === "confirmed" ? 0 : Math.max(0, Date.parse(date) - LOOK_BACK_MS || 0);
  const since = Math.min(...writes.map(earliestFor));
  const git = new (await import("../../code/repository/index.ts")).Git(checkout);
  const files = await git.committedVersions(writes.map(pathOf), since);
  const own = files.length ? await git.commitsMadeSince(since) : [];
  return Map.groupBy(
    files.map((file) => ({ ...file, isMadeHere: own.includes(file.commit) })),
    ({ path }) => path,
  );
}
