import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { ignoring, ioError, isSystemError } from "../../base/errors.ts";
import { removePath, renamePath } from "../../base/held-files.ts";
import { GitFailure } from "../../git/failure.ts";
import { gitText, type RunOptions, runGit } from "../../git/run.ts";
import { CloneLock } from "./clone-lock.ts";

/** The files in `.git` that mark an operation in progress, each with its git command. */
const UNFINISHED = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** A git config key, set in the clones that Inkwell creates. */
export const CLONED_BY_INKWELL = "inkwell.cloned";

export interface Head {
  branch: string;
  /** None before the branch's first commit. */
  commit?: string;
}

/** A git work tree, and the two locks that Inkwell takes to use it. */
export class Clone {
  readonly path: string;
  readonly gitFolder: string;
  /** Inkwell's own folder in `.git`. */
  readonly stateFolder: string;
  /** Guards the index, the branch and the files. Never wait for the network while holding it. */
  readonly localLock: CloneLock;
  /** Guards fetching and pushing. Take it before `localLock`, never after. */
  readonly networkLock: CloneLock;
  readonly #commonFolder: string;

  private constructor(path: string, gitFolder: string, commonFolder: string) {
    this.path = path;
    this.gitFolder = gitFolder;
    this.#commonFolder = commonFolder;
    this.stateFolder = join(gitFolder, "inkwell");
    mkdirSync(this.stateFolder, { recursive: true });
    this.localLock = new CloneLock(this.stateFolder, "local", 10_000);
    this.networkLock = new CloneLock(this.stateFolder, "network", 600_000);
  }

  /** A missing clone is created empty and filled by the first pull, so opening needs no network. */
  static async open(path: string, remote: string | undefined): Promise<Clone> {
    if (remote && !existsSync(join(path, ".git"))) await create(path, remote);
    const printed = await gitText(path, ["rev-parse", "--git-dir", "--git-common-dir"]);
    const [gitFolder = "", commonFolder = ""] = printed.split("\n");
    return new Clone(path, resolve(path, gitFolder), resolve(path, commonFolder));
  }

  run(args: string[], options?: RunOptions): Promise<Buffer> {
    return runGit(this.path, args, options);
  }

  text(args: string[], options?: RunOptions): Promise<string> {
    return gitText(this.path, args, options);
  }

  /** Like `text`, for a command whose exit status 1 means "not found". */
  textIfAny(args: string[]): Promise<string | undefined> {
    return this.text(args).catch(ignoring((error) => error instanceof GitFailure && error.status === 1));
  }

  commitOf(name: string): Promise<string | undefined> {
    return this.textIfAny(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  }

  /** The current branch. Throws on a detached HEAD, or an unfinished merge, rebase or the like. */
  async branch(): Promise<string> {
    const [, command] =
      Object.entries(UNFINISHED).find(([name]) => existsSync(join(this.gitFolder, name))) ?? [];
    if (command)
      throw ioError(
        `The clone is in the middle of a ${command}; finish it, or run "git ${command} --abort" in ${this.path}, then sync again.`,
      );
    const ref = await this.textIfAny(["symbolic-ref", "--quiet", "HEAD"]);
    if (ref) return ref.replace("refs/heads/", "");
    throw ioError(`The clone is on no branch; run "git switch <branch>" in ${this.path}.`);
  }

  async head(): Promise<Head> {
    const [branch, commit] = await Promise.all([this.branch(), this.commitOf("HEAD")]);
    return { branch, commit };
  }

  /** A compare-and-swap: fails if someone else has moved the branch meanwhile. */
  async moveBranch({ branch, commit = "" }: Head, to: string, why: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    await this.mutate(["HEAD", ref], ["update-ref", "-m", `inkwell: ${why}`, ref, to, commit]);
  }

  /** Runs a command that locks these files in `.git`. The caller must hold the matching lock. */
  mutate(files: string[], args: string[], options: RunOptions = {}): Promise<Buffer> {
    const lockFiles = files.map((name) =>
      join(name === "HEAD" || name === "index" ? this.gitFolder : this.#commonFolder, `${name}.lock`),
    );
    return (options.network ? this.networkLock : this.localLock).trackLockFiles(lockFiles, () =>
      this.run(args, options),
    );
  }

  async close(): Promise<void> {
    await this.networkLock.close();
    await this.localLock.close();
  }
}

export async function configAt(path: string): Promise<Map<string, string>> {
  const settings = (await gitText(path, ["config", "--list", "-z"])).split("\0");
  return new Map(settings.map((setting) => setting.split("\n", 2) as [string, string]));
}

/** Builds `.git` aside and renames it into place, so that concurrent processes never see half of it. */
async function create(path: string, remote: string): Promise<void> {
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  mkdirSync(draft, { recursive: true });
  try {
    await runGit(draft, ["init", "--quiet"]);
    await runGit(draft, ["remote", "add", "--", "origin", remote]);
    await runGit(draft, ["config", CLONED_BY_INKWELL, "true"]);
    mkdirSync(path, { recursive: true });
    renamePath(join(draft, ".git"), join(path, ".git"));
  } catch (error) {
    // Another process may have made it first.
    if (!isSystemError(error) || !existsSync(join(path, ".git"))) throw error;
  } finally {
    removePath(draft, { recursive: true, force: true });
  }
}
