import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { memoised } from "../base/collections.ts";
import { remoteKey } from "../git/project-keys.ts";
import { currentProjectAt, worktreesOf } from "../git/repository.ts";
import { hasEverTracked } from "../git/run.ts";

/** Where people and clients make worktrees inside a checkout. */
const WORKTREE_PLACE = /(?:^|\/)\.?worktrees\//;

/** A git repository on this machine, with all its worktrees. */
export class Repository {
  /** Its main checkout. */
  readonly folder: string;
  /** Its origin's address, or else `folder`. */
  readonly key: string;
  /** The worktrees that it has had, as far as they were seen. Their conversations outlast them. */
  readonly seenWorktrees = new Set<string>();

  /** None outside a checkout. */
  static around(folder: string): Repository | undefined {
    const { mainCheckout, name = "" } = currentProjectAt(folder) ?? {};
    return mainCheckout ? new Repository(mainCheckout, name) : undefined;
  }

  private constructor(folder: string, key: string) {
    this.folder = folder;
    this.key = key;
  }

  /** With those that are gone. */
  get worktrees(): string[] {
    for (const folder of worktreesOf(this.folder)) this.seenWorktrees.add(folder);
    return [...this.seenWorktrees];
  }

  /** Whose a working folder is. A submodule or a clone inside a checkout is another repository. */
  readonly ownerOf = memoised((folder: string): "this" | "other" | "none" => {
    if (!isAbsolute(folder)) return "none";
    const { mainCheckout, checkout = "" } = currentProjectAt(folder) ?? {};
    const isOurs = mainCheckout === this.folder;
    if (existsSync(folder)) return isOurs ? "this" : mainCheckout ? "other" : "none";
    if (this.worktrees.some((top) => !existsSync(top) && `${folder}${sep}`.startsWith(top + sep)))
      return "this";
    if (!isOurs) return mainCheckout ? "other" : "none";
    // What is gone from a checkout, and was never committed, may have been a clone of something else.
    const path = relative(checkout, folder).replaceAll(sep, "/");
    return WORKTREE_PLACE.test(path) || hasEverTracked(checkout, path) ? "this" : "none";
  });

  /** Whether a conversation in `folder` is of this repository. Its `remote` tells once that folder is gone. */
  has(folder: string, remote?: string): boolean {
    return remote && !existsSync(folder) ? remoteKey(remote) === this.key : this.ownerOf(folder) === "this";
  }
}
