import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { memoised } from "../base/collections.ts";
import { remoteKey } from "../git/project-keys.ts";
import { currentProjectAt, worktreesOf } from "../git/repository.ts";

/** A git repository on this machine, with all its worktrees. */
export class Repository {
  /** Its main checkout. */
  readonly folder: string;
  /** Its origin's address, or else `folder`. */
  readonly key: string;

  /** None outside a checkout. */
  static around(folder: string): Repository | undefined {
    const { mainCheckout, name = "" } = currentProjectAt(folder) ?? {};
    return mainCheckout ? new Repository(mainCheckout, name) : undefined;
  }

  private constructor(folder: string, key: string) {
    this.folder = folder;
    this.key = key;
  }

  get worktrees(): string[] {
    return worktreesOf(this.folder);
  }

  /** Whose a working folder is. A submodule or a clone inside a checkout is another repository. */
  readonly ownerOf = memoised((folder: string): "this" | "other" | "none" => {
    const main = isAbsolute(folder) ? currentProjectAt(folder)?.mainCheckout : undefined;
    return main === undefined ? "none" : main === this.folder ? "this" : "other";
  });

  /** Whether a conversation in `folder` is of this repository. Its `remote` tells once that folder is gone. */
  has(folder: string, remote?: string): boolean {
    const wasCheckout = remote !== undefined && !existsSync(folder) && remoteKey(remote) === this.key;
    return wasCheckout || this.ownerOf(folder) === "this";
  }
}
