import { parseFile } from "../../entry/parse.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import { Exclusions } from "../../store/hidden/exclusions.ts";
import type { History } from "../../store/history.ts";

/** Matches the file names that Inkwell gives, and captures the first 8 digits of the id. */
const OWN_NAME = /(?:-([0-9a-f]{8})|(?:^|\/)([0-9a-f]{8})-[0-9a-f-]{27})(?:-\d+)?\.md$/;

/** The files that stay out of the catalog: those that are excluded, unless Inkwell made them. */
export class HiddenFiles extends Exclusions {
  readonly #history: History;
  readonly #shown = new Set<string>();

  constructor(files: EntryFiles, history: History) {
    super(files);
    this.#history = history;
  }

  override enters(folder: string): boolean {
    return super.enters(folder) || [...this.#history.createdKeys()].some((key) => key.startsWith(folder));
  }

  override reasonFor(key: string): string | undefined {
    const reason = super.reasonFor(key);
    return reason && !this.#shown.has(key) && !this.#isInkwells(key) ? reason : undefined;
  }

  /** A write needs its file in the catalog, as when sync pulls a change to a hidden one. */
  showForWrite(key: string): void {
    if (super.reasonFor(key)) this.#shown.add(key);
  }

  /** Returns the keys that were shown for the write. */
  endWrite(): string[] {
    const keys = [...this.#shown];
    this.#shown.clear();
    return keys;
  }

  /** Whether Inkwell made the file: history says so or, if it was moved or is a teammate's, its name has its id. */
  #isInkwells(key: string): boolean {
    if (this.#history.createdKeys().has(key)) return true;
    const [, afterSlug, start = afterSlug] = OWN_NAME.exec(key) ?? [];
    const bytes = start && this.files.bytesOf(key);
    const id = bytes ? parseFile(bytes).fields.id : undefined;
    if (!start || !id?.startsWith(start)) return false;
    // While the entry is still where it was written, this is a copy.
    const home = this.#history.lastKeyOf(id) ?? key;
    return home === key || !this.files.covers(home) || !this.files.read(home);
  }
}
