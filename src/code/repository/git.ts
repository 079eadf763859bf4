import { InkwellError, messageOf, systemCode } from "../../base/errors.ts";
import { CatFile, type GitObject } from "../../git/cat-file.ts";
import { GitFailure } from "../../git/failure.ts";
import { OFFLINE, runGit } from "../../git/run.ts";
import { LARGEST_SOURCE } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";

/** What one commit did to a file. The ids are those of its content; none where the file is absent. */
export interface FileChange {
  commit: string;
  subject: string;
  before?: string;
  after?: string;
}

/** A commit that gave a file a content which none of its parents had. The ids are as in `FileChange`. */
export interface Edit {
  commit: string;
  subject: string;
  /** One for each parent. */
  before: (string | undefined)[];
  after?: string;
}

/** A path that a commit took away. Without a `commit`, that is not committed yet. */
export interface Removal {
  path: string;
  /** Where it was moved to. */
  now?: string;
  commit?: string;
  subject?: string;
  /** The last commit that had it. */
  parent: string;
}

export interface Touch {
  commit: string;
  subject: string;
  /** In milliseconds. */
  time: number;
}

const MAIN_BRANCHES = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];
const MOST_CHANGES = 200;
const MOST_TOUCHES = 30;
/** So many of the latest commits that removed a file are read. */
const MOST_REMOVING = 2000;

const idOf = (id?: string) => (/^0+$/.test(id ?? "") ? undefined : id);

/** The questions that code checks ask git. None of them changes the repository. */
export class Git {
  readonly root: string;
  readonly #sizes: CatFile;
  readonly #contents: CatFile;
  #isPartial: boolean | undefined;

  constructor(root: string) {
    this.root = root;
    this.#sizes = new CatFile(root, "--batch-check", OFFLINE);
    this.#contents = new CatFile(root, "--batch", OFFLINE);
  }

  close(): void {
    this.#sizes.close();
    this.#contents.close();
  }

  /** The checked-out commit (empty before the first), and the paths that differ from it, ignored ones excepted. */
  async status(): Promise<{ head: string; changed: string[]; removed: string[] }> {
    const flags = "--porcelain=v2 --branch --no-ahead-behind -z -uall --no-renames --ignore-submodules=all";
    const rows = (await this.#text(["status", ...flags.split(" ")])).split("\0");
    const pathsIn = (pattern: RegExp) => rows.flatMap((row) => pattern.exec(row)?.[1] ?? []);
    return {
      head: pathsIn(/^# branch\.oid (\w+)$/)[0] ?? "",
      changed: pathsIn(/^(?:\?|1 [^D]\S(?: \S+){6}|u(?: \S+){9}) (.*[^/])$/s),
      removed: pathsIn(/^1 D\S(?: \S+){6} (.+)$/s),
    };
  }

  async ignores(path: string): Promise<boolean> {
    try {
      return Boolean(await this.#answer(["--no-literal-pathspecs", "check-ignore", path]));
    } catch (error) {
      // Where git cannot be used, it ignores nothing.
      if (error instanceof CannotCheck) return false;
      throw error;
    }
  }

  /** The tracked files in a folder that git does not look for on disk, as in a sparse checkout. */
  async skippedIn(folder: string): Promise<string[]> {
    const rows = (await this.#text(["ls-files", "-t", "-z", "--", folder])).split("\0");
    return rows.filter((row) => row.startsWith("S ")).map((row) => row.slice(2));
  }

  /** Leaves out the contents that a partial clone has not fetched. Asking `cat-file` for one of those would fail. */
  async fetchedAmong(ids: string[]): Promise<string[]> {
    if (ids.length === 0) return ids;
    const promisors = String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`;
    this.#isPartial ??= Boolean(await this.#answer(["config", "--get-regexp", promisors]));
    if (!this.#isPartial) return ids;
    const flags = "--objects --no-object-names --missing=allow-any --ignore-missing --stdin";
    const listed = await this.#text(["rev-list", ...flags.split(" ")], `${ids.join("\n")}\n`);
    const fetched = new Set(listed.split("\n"));
    return ids.filter((id) => fetched.has(id));
  }

  /** Leaves out the contents that are huge. */
  async smallAmong(ids: string[]): Promise<string[]> {
    const objects = await this.#explained(this.#sizes.ask(ids));
    return objects.map(existing).flatMap(({ id, size }) => (size <= LARGEST_SOURCE ? id : []));
  }

  async contents(ids: string[]): Promise<Buffer[]> {
    const objects = await this.#explained(this.#contents.ask(ids));
    return objects.map((object) => existing(object).bytes);
  }

  /** The newest commit that the checkout shares with the main branch; none if there is no such branch. */
  async lastMainCommit(): Promise<string | undefined> {
    const branches = (await this.#text(["for-each-ref", "--format=%(refname)", ...MAIN_BRANCHES])).split(
      "\n",
    );
    const main = MAIN_BRANCHES.find((name) => branches.includes(name));
    const head = main && (await this.resolve("HEAD"));
    return main && head && this.commonAncestor(main, head);
  }

  commonAncestor(a: string, b: string): Promise<string | undefined> {
    return this.#answer(["merge-base", "--end-of-options", a, b]);
  }

  /** The full id; none if the repository lacks the commit. */
  resolve(revision: string): Promise<string | undefined> {
    return this.#answer(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  }

  /** The commits behind `head` at which a shallow clone's history is cut off. */
  async cutsBehind(head: string): Promise<string[]> {
    if (!head || (await this.#text(["rev-parse", "--is-shallow-repository"])) !== "true") return [];
    const roots = (await this.#text(["rev-list", "--max-parents=0", head])).split("\n");
    const parents = await Array.fromAsync(roots, (root) => this.parentsOf(root));
    return roots.filter((_, i) => parents[i]?.length);
  }

  /** Read from the commit itself, which names its parents even where a shallow clone lacks them. */
  async parentsOf(commit: string): Promise<string[]> {
    const [header = ""] = (await this.#text(["cat-file", "commit", commit])).split("\n\n");
    return header.match(/(?<=^parent )\w+/gm) ?? [];
  }

  /** The commits that `head`'s branch has stood at, newest first, with their times in milliseconds. */
  async timeline(head: string): Promise<{ commit: string; time: number }[]> {
    const rows = head ? await this.#text(["rev-list", "--first-parent", "--timestamp", head]) : "";
    return [...rows.matchAll(/^(\d+) (\w+)$/gm)].map(([, time, commit = ""]) => ({
      commit,
      time: Number(time) * 1000,
    }));
  }

  /** The commits that were made in this checkout since `time`, in milliseconds, rather than fetched or checked out. */
  async commitsMadeSince(time: number): Promise<string[]> {
    const flags = `-${MOST_CHANGES} --walk-reflogs --no-show-signature --date=unix --format=%H%x20%gd%x20%gs`;
    if (!(await this.resolve("HEAD"))) return [];
    const log = await this.#text(["log", ...flags.split(" "), "HEAD", "--"]);
    const made = log.matchAll(
      /^(\w+) HEAD@\{(\d+)\} (?:commit|cherry-pick|revert|[^:\n]*\((?:pick|reword|squash|fixup|continue)\))/gm,
    );
    return [...made].flatMap(([, commit = "", seconds]) =>
      Number(seconds) >= Math.floor(time / 1000) ? commit : [],
    );
  }

  /** What the commits in `range` did to a file, or to those in a folder, newest first. */
  async changesTo(path: string, range: string[]): Promise<FileChange[]> {
    const flags = `-${MOST_CHANGES} -m --root --raw --no-abbrev --no-renames --no-follow --no-show-signature --format=%x00%H%x20%s`;
    const log = await this.#text(["log", ...flags.split(" "), ...range, "--", path]);
    return log.split("\0").flatMap((text) => {
      const [, commit = "", subject = ""] = /^(\w+) (.*)/.exec(text) ?? [];
      return [...text.matchAll(/^:\d+ \d+ (\w+) (\w+)/gm)].map(([, before, after]) => ({
        commit,
        subject,
        before: idOf(before),
        after: idOf(after),
      }));
    });
  }

  /** The commits in `range` that changed these lines of a file, newest first. The lines are those at its tip. */
  async commitsTouching(path: string, lines: number[], range: string[]): Promise<Touch[]> {
    const flags = `-${MOST_TOUCHES} --no-patch --no-merges --no-ext-diff --no-textconv --no-show-signature --format=%x00%H%x20%ct%x20%s`;
    const log = await this.#text(["log", ...flags.split(" "), `-L${lines.join()}:${path}`, ...range]);
    return [...log.matchAll(/\0(\w+) (\d+) (.*)/g)].map(([, commit = "", seconds, subject = ""]) => ({
      commit,
      time: Number(seconds) * 1000,
      subject,
    }));
  }

  async pathsChangedIn(range: string): Promise<string[]> {
    const flags = "-m --root --name-only -z --no-renames --no-show-signature --format=";
    return (await this.#text(["log", ...flags.split(" "), range, "--"])).split("\0");
  }

  /**
   * The commits in `range` that a file or folder owes its last state to, each before its parents. A merge that only
   * passes on one side's version is left out, and so is the side that it discards.
   */
  async editsTo(path: string, range: string[]): Promise<Edit[]> {
    const flags = `-${MOST_CHANGES} -c --topo-order --root --raw --no-abbrev --no-renames --no-follow --no-show-signature --format=%x00%H%x20%s`;
    const log = await this.#text(["log", ...flags.split(" "), ...range, "--", path]);
    return log.split("\0").flatMap((text) => {
      const [, commit = "", subject = ""] = /^(\w+) (.*)/.exec(text) ?? [];
      const ids = /^:[^\t]+/m
        .exec(text)?.[0]
        .match(/\w{40,}/g)
        ?.map(idOf);
      return ids ? { commit, subject, before: ids.slice(0, -1), after: ids.at(-1) } : [];
    });
  }

  /** For each file in a folder, the last commit that gave it new content. Moving it does not count. */
  async lastWrites(folder: string): Promise<Map<string, { commit: string; time: number }>> {
    const flags =
      "--first-parent -m -M100% --name-status -z --no-follow --no-show-signature --format=%x01%H%x20%ct";
    const log = await this.#text(["log", ...flags.split(" "), "--", folder || "."]);
    const writes = new Map<string, { commit: string; time: number }>();
    for (const text of log.split("\x01").reverse()) {
      const [header = "", ...fields] = text.split("\0");
      const [commit = "", seconds] = header.split(" ");
      const write = { commit, time: Number(seconds) * 1000 };
      for (let i = 0; i + 1 < fields.length; i += 2) {
        const from = fields[i]?.trim().startsWith("R") ? fields[++i] : undefined;
        writes.set(fields[i + 1] as string, writes.get(from ?? "") ?? write);
      }
    }
    return writes;
  }

  /** What the commits since `time`, on any branch but not in the stash, wrote to these files. Times are in milliseconds. */
  async committedVersions(
    paths: string[],
    time: number,
  ): Promise<{ commit: string; path: string; time: number; bytes: Buffer }[]> {
    const flags = `--exclude=refs/stash --all --full-history -m --root --raw -z --no-abbrev --no-renames --no-follow --no-show-signature --format=%x01%ct%x20%H --max-age=${Math.floor(time / 1000)} --stdin`;
    const log = await this.#text(["log", ...flags.split(" ")], `--\n${paths.join("\n")}\n`);
    const written = log.split("\x01").flatMap((text) =>
      [...text.matchAll(/:\d+ \d+ \w+ (\w+) \w\0([^\0]+)/g)].map(([, id = "", path = ""]) => ({
        id,
        path,
        time: Number.parseInt(text, 10) * 1000,
        commit: /^\d+ (\w+)/.exec(text)?.[1] ?? "",
      })),
    );
    const ids = await this.fetchedAmong([...new Set(written.flatMap(({ id }) => idOf(id) ?? []))]);
    const contents = new Map((await this.contents(ids)).map((bytes, i) => [ids[i], bytes]));
    return written.flatMap(({ id, ...version }) => {
      const bytes = contents.get(id);
      return bytes ? { ...version, bytes } : [];
    });
  }

  /** For each of a file's lines, trimmed, the commit that last changed more than its white space. Uncommitted ones are left out. */
  async commitsByLine(path: string): Promise<Map<string, string>> {
    // Many set `blame.ignoreRevsFile` for all repositories, and blame fails in those that lack the file.
    const flags = "--porcelain -w -C --no-textconv --no-ignore-revs-file";
    const printed = await this.#text(["blame", ...flags.split(" "), "--", path]);
    const commits = new Map<string, string>();
    for (const [, commit = "", line = ""] of printed.matchAll(/^(\w{40,64}) \d+ \d+[\s\S]*?^\t(.*)/gm))
      if (/[^0]/.test(commit)) commits.set(line.trim(), commit);
    return commits;
  }

  /** The files that the commits of `head`'s branch deleted or moved, newest first. */
  async removals(head: string): Promise<Removal[]> {
    const flags = `-${MOST_REMOVING} --first-parent -m -M --diff-filter=DR --name-status -z --no-show-signature --format=%x01%H%x20%P%x02%s`;
    const log = await this.#text(["log", ...flags.split(" "), head, "--"]);
    return log.split("\x01").flatMap((text) => {
      const [header = "", ...fields] = text.split("\0");
      const [ids = "", subject] = header.split("\x02");
      const [commit, parent = ""] = ids.split(" ");
      const removals: Removal[] = [];
      for (let i = 0; i + 1 < fields.length; i += 2) {
        const [isMove, path] = [fields[i]?.trim().startsWith("R"), fields[i + 1] as string];
        removals.push({ path, now: isMove ? fields[++i + 1] : undefined, commit, parent, subject });
      }
      return removals;
    });
  }

  /** For a question that git answers with exit status 1 if the answer is no. */
  #answer(args: string[], input?: string): Promise<string | undefined> {
    return this.#text(args, input).catch((error) => {
      if (error.cause instanceof GitFailure && error.cause.status === 1) return undefined;
      throw error;
    });
  }

  async #text(args: string[], input?: string): Promise<string> {
    return (await this.#explained(runGit(this.root, args, { input, env: OFFLINE })))
      .toString()
      .replace(/\n$/, "");
  }

  #explained<T>(answer: Promise<T>): Promise<T> {
    return answer.catch((error) => {
      if (!(error instanceof InkwellError) && !systemCode(error)) throw error;
      throw Object.assign(failureOf(error, this.root), { cause: error });
    });
  }
}

function existing(object: GitObject): GitObject {
  const { id, size } = object;
  if (size >= 0) return object;
  throw new CannotCheck("git_failed", `git has lost the object ${id}; run "git fsck", or clone again.`);
}

/** Whether git ran into its time limit, or was killed. */
export function wasStopped(error: unknown): boolean {
  return error instanceof CannotCheck && error.cause instanceof GitFailure && error.cause.status === null;
}

function failureOf(error: unknown, root: string): CannotCheck {
  if (!(error instanceof GitFailure)) return new CannotCheck("git_failed", messageOf(error));
  if (/promisor remote|lazy fetching disabled/.test(error.stderr)) return new CannotCheck("partial_clone");
  const remedy = /safe\.directory/.test(error.stderr)
    ? `if you trust the folder, run "git config --global --add safe.directory ${root}"`
    : "mend that, and check again";
  return new CannotCheck("git_failed", `git ${error.command} failed (${error.summary}); ${remedy}.`);
}
