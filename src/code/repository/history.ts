import type { Source } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";
import { Answers } from "./answers.ts";
import type { Blobs } from "./blobs.ts";
import type { Edit, FileChange, Git, Removal, Touch } from "./git.ts";
import { trackRead } from "./reads.ts";
import { foldersAndFiles, stemOf, Tree } from "./tree.ts";

/**
 * Where a commit stands: `behind` the checkout or at it, `ahead` of it, `apart` on another branch, or not in this
 * clone at all.
 */
export type Standing =
  | { is: "behind" | "ahead" | "apart"; commit: string; fork?: string }
  | { is: "unknown"; commit?: undefined; fork?: undefined };

const TREES_KEPT = 6;
const PARTS_KEPT = 1000;

/** The past of one checked-out commit. That changes only with a fetch, so answers are kept. */
export class History {
  /** Empty before the first commit. */
  readonly head: string;
  /** Differs after any commit or fetch. */
  readonly id = crypto.randomUUID();
  readonly #git: Git;
  readonly #blobs: Blobs;
  readonly #answers = new Answers();
  readonly #parts = new Answers(PARTS_KEPT);
  readonly #trees = new Answers(TREES_KEPT);

  constructor(git: Git, blobs: Blobs, head: string) {
    this.#git = git;
    this.#blobs = blobs;
    this.head = head;
  }

  /** With `within`, it has only that file or folder, and is many times quicker to get. */
  treeAt(commit: string, within?: string): Promise<Tree> {
    const read = async () => new Tree(await this.#blobs.commits.of(commit, within), this.#blobs);
    return within ? this.#parts.once(`${commit} ${within}`, read) : this.#trees.once(commit, read);
  }

  async standingOf(shortId: string): Promise<Standing> {
    trackRead("commit", shortId);
    if (!shortId || this.head.startsWith(shortId))
      return { is: "behind", commit: shortId && this.head, fork: shortId && this.head };
    return this.#answers.once(`standing ${shortId}`, async () => {
      const step = (await this.#timeline()).find(({ commit }) => commit.startsWith(shortId));
      if (step) return { is: "behind", commit: step.commit, fork: step.commit };
      const commit = await this.#git.resolve(shortId);
      if (!commit) return { is: "unknown" };
      const fork = this.head ? await this.#git.commonAncestor(commit, this.head) : undefined;
      return { is: fork === commit ? "behind" : fork === this.head ? "ahead" : "apart", commit, fork };
    });
  }

  /** The commit that the branch stood at then; none if its history starts later. */
  async commitAt(time: number): Promise<string | undefined> {
    trackRead("date", time);
    const steps = await this.#answers.once("steps", async () => {
      // A commit whose date is later than that of a commit after it is never the answer.
      const kept: { commit: string; time: number }[] = [];
      for (const step of await this.#timeline())
        if (step.time < (kept.at(-1)?.time ?? Infinity)) kept.push(step);
      return kept;
    });
    let [low, high] = [0, steps.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((steps[middle]?.time ?? 0) <= time) high = middle;
      else low = middle + 1;
    }
    return steps[low]?.commit;
  }

  /** The commits at which a shallow clone's history is cut off. Each seems to have added all of its files. */
  cuts(): Promise<string[]> {
    return this.#answers.once("cuts", () => this.#git.cutsBehind(this.head));
  }

  /** Whether this is a shallow clone whose history was cut off after that commit, which was the latest at `time`. */
  async isCutAfter(shortId: string, time: number): Promise<boolean> {
    if ((await this.cuts()).length === 0) return false;
    const oldest = (await this.#timeline()).at(-1);
    if (!oldest) return false;
    const parents = await this.#answers.once("parents", () => this.#git.parentsOf(oldest.commit));
    return oldest.time > time || parents.some((parent) => parent.startsWith(shortId));
  }

  /** The changes to a path after `commit`, or ever; newest first. */
  async changesTo(path: string, commit?: string): Promise<FileChange[]> {
    trackRead("log", path);
    if (!this.head || commit === this.head) return [];
    const range = commit ? [this.head, `^${commit}`] : [this.head];
    return this.#answers.once(`changes ${commit} ${path}`, () => this.#git.changesTo(path, range));
  }

  /** The files and folders that the commits between `commit` and this one changed, on either side. None if it is unknown. */
  changesSince(commit: string): Promise<Set<string> | undefined> {
    return this.#answers.once(`since ${commit}`, async () =>
      commit && this.head && (await this.#git.resolve(commit))
        ? foldersAndFiles(await this.#git.pathsChangedIn(`${commit}...${this.head}`))
        : undefined,
    );
  }

  /** The edits after `commit` that led to a path's present state; newest first. */
  async editsTo(path: string, commit: string): Promise<Edit[]> {
    if (!this.head || commit === this.head) return [];
    return this.#answers.once(`edits ${commit} ${path}`, () =>
      this.#git.editsTo(path, [this.head, `^${commit}`]),
    );
  }

  /** The commits after `commit`, or ever, that changed a file from one line to another; newest first. */
  async commitsTouching(path: string, lines: number[], commit?: string): Promise<Touch[]> {
    if (commit === this.head) return [];
    const range = commit ? [this.head, `^${commit}`] : [this.head];
    return this.#answers.once(`lines ${commit} ${lines} ${path}`, () =>
      this.#git.commitsTouching(path, lines, range),
    );
  }

  /** The last commit that gave a file new content. */
  async lastWriteOf(path: string): Promise<string | undefined> {
    const folder = path.includes("/") ? (path.split("/")[0] as string) : path;
    return (await this.#answers.once(`writes ${folder}`, () => this.#git.lastWrites(folder))).get(path)
      ?.commit;
  }

  /** By `stemOf` its path: the last time that each file was removed, and that each folder lost one. Newest first. */
  removals(): Promise<Map<string, Removal[]>> {
    return this.#answers.once("removals", async () => {
      const last = new Map<string, Removal>();
      for (const removal of this.head ? await this.#git.removals(this.head) : [])
        for (const path of foldersAndFiles([removal.path])) {
          if (last.has(path)) break;
          // A folder goes where its file went.
          const inside = removal.path.slice(path.length);
          const now = removal.now?.endsWith(inside)
            ? removal.now.slice(0, -inside.length || undefined)
            : undefined;
          last.set(path, { ...removal, path, now });
        }
      return Map.groupBy(last.values(), ({ path }) => stemOf(path));
    });
  }

  /** A file's versions by their content ids. `isWhole` is false if a partial clone lacks any. */
  async versionsOf(
    path: string,
    ids: (string | undefined)[],
  ): Promise<{ sources: (Source | undefined)[]; isWhole: boolean }> {
    const read = await this.#blobs.sources(ids.map((id = "") => ({ path, id })));
    return {
      sources: read.map((source) => (source instanceof CannotCheck ? undefined : source)),
      isWhole: !read.some((source) => source instanceof CannotCheck),
    };
  }

  #timeline() {
    return this.#answers.once("timeline", () => this.#git.timeline(this.head));
  }
}
