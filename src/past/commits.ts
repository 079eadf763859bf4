import { existsSync } from "node:fs";
import { join } from "node:path";
import { IO_FAILURE, ignoring, isError, messageOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { maskSecrets } from "../entry/masking.ts";
import { GitFailure } from "../git/failure.ts";
import { headStampOf } from "../git/repository.ts";
import { gitText, OFFLINE } from "../git/run.ts";
import type { Repository } from "./repository.ts";
import { loadList, saveList } from "./saved.ts";
import { bothEnds } from "./shorten.ts";

export interface Commit {
  id: string;
  time: number;
  subject: string;
  body: string;
  isMerge: boolean;
}

export const MOST_COMMITS = 50_000;
const AT_ONCE = 2000;
const LONGEST = { subject: 400, body: 5000 };
const MOST_FILES = 100;
const TRAILER =
  /^(?:[\w-]+-(?:by|to|id|checkpoint|session|strategy): .*|Cc: .*|\(cherry picked from commit \w+\)|\W*Generated with \[.*)$/gim;
/** Whatever the user's settings say, git prints only what the format asks for, and runs no other program. */
const LOG = ["log", "--no-walk=unsorted", "--no-show-signature", "--no-notes", "--encoding=UTF-8"];

/** The newest commits that the repository's worktrees have checked out. */
export class Commits {
  /** How many are not read yet. */
  pending = 0;
  /** Grows with each change. */
  revision = 0;
  /** Why git could not list them. */
  problem: string | undefined;
  readonly #repository: Repository;
  readonly #path: string;
  #byId: Map<string, Commit>;
  /** Of the heads whose commits have all been read. */
  #stamp: string;
  #savedRevision = 0;

  constructor(repository: Repository, folder: string) {
    this.#repository = repository;
    this.#path = join(folder, "commits.bin");
    const [stamp = "", ...commits] = loadList(this.#path) as [string, ...Commit[]];
    this.#stamp = stamp;
    this.#byId = new Map(commits.map((commit) => [commit.id, commit]));
  }

  /** The newest comes first. */
  get all(): Commit[] {
    return [...this.#byId.values()].sort((a, b) => b.time - a.time);
  }

  async update(goesOn: () => boolean): Promise<void> {
    const worktrees = this.#repository.worktrees.filter(existsSync);
    const isShallow = existsSync(join(this.#repository.folder, ".git/shallow"));
    const stamp = JSON.stringify([worktrees.map(headStampOf), isShallow]);
    if (stamp === this.#stamp) return;
    this.pending ||= 1;
    try {
      if (goesOn() && (await this.#readNew(goesOn))) this.#stamp = stamp;
      this.problem = undefined;
    } catch (error) {
      if (!isError(error, [GitFailure, IO_FAILURE])) throw error;
      [this.problem, this.pending] = [messageOf(error), 0];
    }
  }

  /** The whole message, and the files that the commit changed. */
  async describe({ id }: Commit): Promise<string> {
    const message = await this.#git([...LOG, "--format=%B", id]);
    const flags = "--root -r --no-commit-id --name-status --no-renames --diff-merges=first-parent -z".split(
      " ",
    );
    // A partial clone may lack its trees.
    const listed = await this.#git(["diff-tree", ...flags, id]).catch(ignoring(GitFailure));
    if (listed === undefined) return `${maskSecrets(message)}\n\nGit cannot list the files of ${id} here.`;
    const fields = listed.split("\0");
    const files = fields.flatMap((path, i) => (i % 2 ? `${fields[i - 1]} ${path}` : []));
    const more = files.length > MOST_FILES ? [`and ${files.length - MOST_FILES} more`] : [];
    return [`${maskSecrets(message)}\n`, `Files of ${id}:`, ...files.slice(0, MOST_FILES), ...more].join(
      "\n",
    );
  }

  save(): void {
    if (this.revision === this.#savedRevision) return;
    this.#savedRevision = this.revision;
    saveList(this.#path, [this.#stamp, ...this.#byId.values()]);
  }

  /** Returns whether it has read them all. */
  async #readNew(goesOn: () => boolean): Promise<boolean> {
    const worktrees = await this.#git(["worktree", "list", "--porcelain"]);
    const heads = worktrees.match(/(?<=^HEAD )(?!0+$)\w+$/gm) ?? [];
    const listed = heads.length
      ? await this.#git(["rev-list", `--max-count=${MOST_COMMITS}`, ...heads, "--"])
      : "";
    const ids = new Set(listed ? listed.split("\n") : []);
    for (const id of this.#byId.keys()) if (!ids.has(id)) this.#byId.delete(id);
    this.revision++;
    const due = [...ids].filter((id) => !this.#byId.has(id));
    for (this.pending = due.length; due.length > 0 && goesOn(); this.pending = due.length) {
      const input = `${due.splice(0, AT_ONCE).join("\n")}\n`;
      const rows = await this.#git([...LOG, "--stdin", "-z", "--format=%H %at %P%n%B"], input);
      for (const commit of rows.split("\0").filter(Boolean).map(commitIn)) this.#byId.set(commit.id, commit);
      this.revision++;
    }
    return due.length === 0;
  }

  #git(args: string[], input?: string): Promise<string> {
    return gitText(this.#repository.folder, args, { input, env: OFFLINE });
  }
}

function commitIn(row: string): Commit {
  const [head = "", ...message] = row.split(/\r?\n/);
  const [subject = "", ...lines] = maskSecrets(message.join("\n")).split("\n");
  const [id = "", seconds, ...parents] = head.split(" ");
  const body = bothEnds(lines.join("\n").replace(TRAILER, "").trim(), LONGEST.body);
  return {
    id,
    time: Number(seconds) * 1000,
    subject: clip(subject, LONGEST.subject),
    body,
    isMerge: parents.length > 1,
  };
}
