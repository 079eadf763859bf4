import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { removePath } from "../../base/held-files.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../../base/private-files.ts";
import { DAY_MS } from "../../base/time.ts";
import { type Anchor, formatAnchor } from "../../entry/anchors.ts";
import { Source } from "../source/index.ts";
import { isDenied, readPlainFile } from "./disk.ts";

const KEPT_MS = 30 * DAY_MS;

/**
 * Copies of the unmerged files that anchors were made from in one checkout. Git may never see those versions, or lose
 * them with their branch, so only a copy can show that code which is missing was here once, and what it said.
 */
export class Drafts {
  readonly #folder: string;
  readonly #checkout: string;
  #isSwept = false;

  constructor(folder: string, checkout: string) {
    this.#checkout = checkout;
    this.#folder = folder;
  }

  keep(anchor: Anchor, text: string): void {
    try {
      makePrivateFolder(this.#folder);
      writeFileSync(this.#pathOf(anchor), text, { mode: PRIVATE_FILE });
      this.#sweep();
    } catch (error) {
      // Without a copy, the anchor is judged once its code is committed.
      if (!systemCode(error)) throw error;
    }
  }

  of(anchor: Anchor): Source | undefined {
    try {
      const bytes = readPlainFile(this.#pathOf(anchor));
      return bytes && new Source(anchor.path, bytes);
    } catch (error) {
      if (isDenied(error)) return undefined;
      throw error;
    }
  }

  #pathOf(anchor: Anchor): string {
    return join(this.#folder, sha256(`${this.#checkout} ${formatAnchor(anchor)}`).slice(0, 24));
  }

  #sweep(): void {
    if (this.#isSwept) return;
    this.#isSwept = true;
    for (const path of readdirSync(this.#folder).map((name) => join(this.#folder, name)))
      if (Date.now() - statSync(path).mtimeMs > KEPT_MS) removePath(path, { force: true });
  }
}
