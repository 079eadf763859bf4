// A write to `.inkwell/` is safe only once it is committed. Until then `git clean`, `git stash`, `git reset` or the
// removal of a worktree takes it away. History still has it, so it can be found and brought back.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InkwellError } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { readState, writeState } from "../base/state-file.ts";
import { clip, collapse, plural } from "../base/text.ts";
import { DAY_MS } from "../base/time.ts";
import type { Entry } from "../entry/entry.ts";
import { type ParsedFile, parseFile } from "../entry/parse.ts";
import type { ChangeRecord } from "../store/change-log.ts";
import { INKWELL_FOLDER } from "../store/checkout-folder.ts";
import { splitKey } from "../store/entry-files.ts";
import type { History } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { CurrentProject } from "./caller.ts";
import type { Catalog } from "./catalog.ts";
import { repositoryIdOf } from "./repository.ts";

/** The last change that Inkwell made to a file, and the versions that the file had before. */
interface Write {
  change: ChangeRecord;
  earlier: Set<string>;
}

export interface LostWrite extends Write {
  id: string;
  bytes: Buffer;
  file: ParsedFile;
}

/** After these the file is meant to be gone. */
const ENDINGS = ["deleted", "unshared", "discarded"];
const ENTRIES = `${INKWELL_FOLDER}/entries`;
const MOST_NAMED = 3;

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

  /** The writes to this repository's checkouts that are in no file and no commit, newest first. */
  async find(project: CurrentProject | undefined): Promise<LostWrite[]> {
    const checkout = project?.checkout;
    if (!checkout) return [];
    const { stamp, all, checkouts } = this.#lastWrites();
    const folderTimes = checkouts.map(
      (path) => statSync(join(path, ENTRIES), { throwIfNoEntry: false })?.mtimeMs,
    );
    const state = [checkout, stamp, this.#catalog.revision, ...folderTimes].join();
    if (this.#found?.state === state) return this.#found.lost;
    const repository = repositoryIdOf(project);
    const gone = all.filter((write) => this.#isGone(write, checkout, repository));
    const lost = gone.length ? await this.#uncommitted(gone, checkout) : [];
    this.#found = { state, lost };
    return lost;
  }

  /** Unless it `repeats`, this tells of each write once. */
  async warning(project: CurrentProject | undefined, repeats: boolean): Promise<string[]> {
    const lost = await this.find(project);
    if (lost.every(({ change }) => this.#told.has(change.version)) && !(repeats && lost.length)) return [];
    for (const { change } of lost) this.#told.add(change.version);
    const names = lost.slice(0, MOST_NAMED).map(({ id, change }) => {
      const name = `"${clip(collapse(change.title), 80)}" (${id.slice(0, 8)})`;
      return this.#catalog.get(id) ? `the last edit of ${name}` : name;
    });
    const more = lost.length > MOST_NAMED ? ` and ${plural(lost.length - MOST_NAMED, "other")}` : "";
    return [
      `Gone before it was committed, as with git clean, git stash or a removed worktree: ${names.join(", ")}${more}. The user can run "inkwell recover" to bring it back, or "inkwell recover --discard" if it was meant to go.`,
    ];
  }

  #lastWrites() {
    const { stamp } = this.#history;
    if (this.#writes.stamp === stamp) return this.#writes;
    const byFile = Map.groupBy(this.#history.changesInCheckouts(), ({ key }) => key);
    const all = [...byFile.values()].flatMap((changes): Write[] => {
      const [change] = changes as [ChangeRecord];
      const earlier = new Set(changes.flatMap(({ version, previous = version }) => [version, previous]));
      earlier.delete(change.version);
      return ENDINGS.includes(change.action) ? [] : [{ change, earlier }];
    });
    const checkouts = [...new Set(all.flatMap(({ change }) => change.checkout ?? []))];
    this.#writes = { stamp, all, checkouts };
    return this.#writes;
  }

  /** Whether the write was to this repository, and its file has vanished or gone back to an earlier version. */
  #isGone({ change, earlier }: Write, checkout: string, repository: string): boolean {
    const { root, path } = splitKey(change.key);
    if (root === this.#layout.checkout?.entriesRoot) {
      const entry = this.#catalog.byKey.get(change.key);
      return entry ? earlier.has(entry.version) : !existsSync(join(checkout, ENTRIES, path));
    }
    const isOurs = change.repository === repository || change.checkout === checkout;
    return isOurs && !existsSync(join(change.checkout ?? checkout, ENTRIES, path));
  }

  /** Leaves out what some commit has, as when it is only on another branch. That is asked of git once. */
  async #uncommitted(gone: Write[], checkout: string): Promise<LostWrite[]> {
    const record = join(this.#layout.state, "committed.json");
    const committed = new Set(readState<{ versions: string[] }>(record).versions);
    const open = gone
      .filter(({ change }) => !committed.has(change.version))
      .flatMap((write) => this.#load(write));
    if (open.length === 0) return [];
    const since = Math.min(...open.map(earliestCommitTime));
    const { Git } = await import("../code/git.ts");
    const files = await new Git(checkout).committedVersions(open.map(pathOf), since).catch((error) => {
      // Without git, a file that is on another branch cannot be told from a lost one.
      if (!(error instanceof InkwellError)) throw error;
    });
    if (!files) return [];
    const byPath = Map.groupBy(files, ({ path }) => path);
    const { kept = [], lost = [] } = Object.groupBy(open, (write) =>
      byPath.get(pathOf(write))?.some((file) => holds(file, write)) ? "kept" : "lost",
    );
    if (kept.length && existsSync(this.#layout.state))
      writeState(record, { versions: [...committed, ...kept.map(({ change }) => change.version)] });
    return lost;
  }

  /** None if history has no copy, or if the entry here says the same. */
  #load(write: Write): LostWrite[] {
    const bytes = this.#history.copyOf(write.change.id, write.change.version)?.read();
    if (!bytes) return [];
    const file = parseFile(bytes);
    const id = file.fields.id ?? write.change.id;
    const entry = this.#catalog.get(id);
    const isMovedByHand =
      entry && splitKey(entry.key).root === splitKey(write.change.key).root && entry.key !== write.change.key;
    return entry && (isMovedByHand || saysTheSame(entry, file)) ? [] : [{ ...write, id, bytes, file }];
  }
}

function saysTheSame({ title, body, deprecated }: Entry, { fields, body: lostBody }: ParsedFile): boolean {
  return body === lostBody && title === (fields.title ?? title) && deprecated === fields.deprecated;
}

const pathOf = ({ change }: Write) => `${ENTRIES}/${splitKey(change.key).path}`;

/** An undo or a confirmation leaves a text that may have been committed long ago. A day allows for a wrong clock. */
function earliestCommitTime({ change: { action, date } }: Write): number {
  return action === "restored" || action === "confirmed" ? 0 : Math.max(0, Date.parse(date) - DAY_MS || 0);
}

/** Whether a committed file is the write itself, or a later edit of it. */
function holds({ bytes, time }: { bytes: Buffer; time: number }, { change, earlier }: Write): boolean {
  // A checkout may have the file with other line ends than git has.
  const withCrlf = Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  const versions = [shortHash(bytes), shortHash(withCrlf)];
  const isLater = time > Date.parse(change.date) - 1000 && !versions.some((version) => earlier.has(version));
  return isLater || versions.includes(change.version);
}
