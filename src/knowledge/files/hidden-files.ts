import type { Dirent } from "node:fs";
import { parseFile } from "../../entry/parse.ts";
import type { EntryFiles, Survey } from "../../store/entry-files.ts";
import { Exclusions } from "../../store/hidden/exclusions.ts";
import type { History } from "../../store/history.ts";

/** The start of the id, in a name that Inkwell gave. */
const OWN_NAME = /(?:-([0-9a-f]{8})|(?:^|\/)([0-9a-f]{8})-[0-9a-f-]{27})(?:-\d+)?\.md$/;

/** The files that stay out of the catalog: those that are excluded, unless Inkwell made them. */
export class HiddenFiles implements Survey {
  readonly #files: EntryFiles;
  readonly #history: History;
  readonly #exclusions: Exclusions;
  readonly #shown = new Set<string>();

  constructor(files: EntryFiles, history: History) {
    this.#files = files;
    this.#history = history;
    this.#exclusions = new Exclusions(files);
  }

  enters(folder: string): boolean {
    if (this.#exclusions.enters(folder)) return true;
    return this.#history
      .createdKeys()
      .values()
      .some((key) => key.startsWith(folder));
  }

  listed(folder: string, children: Dirent[]): void {
    this.#exclusions.listed(folder, children);
  }

  problemsIn(folder: string): ReadonlyMap<string, string> | undefined {
    return this.#exclusions.problemsIn(folder);
  }

  rulesHaveChanged(): boolean {
    return this.#exclusions.haveChanged();
  }

  /** Goes at the end of an entry's stamp, so that a scan need not match a file again under the same rules. */
  stampFor(key: string): string {
    return this.#exclusions.versionFor(key);
  }

  /** Why the file is hidden; none if it is not. */
  reasonFor(key: string): string | undefined {
    const reason = this.#exclusions.reasonFor(key);
    return reason && !this.#shown.has(key) && !this.#isInkwells(key) ? reason : undefined;
  }

  /** A write needs its file in the catalog, as when sync pulls a change to a hidden one. */
  showForWrite(key: string): void {
    if (this.#exclusions.reasonFor(key)) this.#shown.add(key);
  }

  /** Returns the keys that were shown for the write. */
  endWrite(): string[] {
    const keys = [...this.#shown];
    this.#shown.clear();
    return keys;
  }

  /** The log knows what was made here. The name and id tell of a moved entry, or a teammate's. */
  #isInkwells(key: string): boolean {
    if (this.#history.createdKeys().has(key)) return true;
    const [, afterSlug, start = afterSlug] = OWN_NAME.exec(key) ?? [];
    const bytes = start && this.#files.bytesOf(key);
    const id = bytes ? parseFile(bytes).fields.id : undefined;
    if (!start || !id?.startsWith(start)) return false;
    // While the entry is still where it was written, this is a copy.
    const home = this.#history.lastKeyOf(id) ?? key;
    return home === key || !this.#files.covers(home) || !this.#files.read(home);
  }
}
