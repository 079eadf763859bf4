import { existsSync } from "node:fs";
import { join } from "node:path";
import { invalid } from "../base/errors.ts";
import { isDerivedId, shortHash } from "../base/hash.ts";
import { readState } from "../base/state-file.ts";
import { parseFile } from "../entry/parse.ts";
import { ChangeLog, type ChangeRecord } from "./change-log.ts";
import type { DurableWriter } from "./durable.ts";
import { EntryFiles } from "./entry-files.ts";
import { appendLine, linesBackwards } from "./json-lines.ts";
import { CHANGES_FILE, type Layout, RETIRED_IDS_FILE } from "./layout.ts";
import { hasContent, identityOf } from "./presence.ts";
import { realPath } from "./real-path.ts";

/** `history/vaults.json`, by real path. */
type Vaults = Record<string, { name: string; identity?: string; copyOf?: string }>;

/** The key in `vaults.json`, and the default name, of `<data path>/entries`. Relative, so the data path can move. */
const OWN = "entries";
const CHANGES_COMPARED = 1000;

/**
 * The name that identifies a folder of entries (a vault) in history. Several vaults can use one data path, and
 * a `README.md` has the same id in each. A moved vault keeps its name. A copied vault reads its original's
 * history until its first write, which forks that history.
 */
export class VaultName {
  readonly #layout: Layout;
  readonly #file: string;
  readonly #path: string;
  #known: { name: string; isSaved: boolean } | undefined;

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#file = join(layout.history, "vaults.json");
    this.#path = layout.isVault ? realPath(layout.entries) : OWN;
  }

  get value(): string {
    this.#known ??= this.#find();
    return this.#known.name;
  }

  /** The name of the vault that this one was copied from, if that has since gone, making the copy a move. */
  get formerName(): string | undefined {
    const vaults = this.#read();
    const { copyOf } = vaults[this.#path] ?? {};
    return copyOf && this.#isGone(copyOf, vaults) ? copyOf : undefined;
  }

  /** The other folders of entries that have been written to through this data path, and that still have files. */
  get otherFolders(): string[] {
    const others = Object.keys({ [OWN]: {}, ...this.#read() }).filter((path) => path !== this.#path);
    return others.map((path) => (path === OWN ? join(this.#layout.data, OWN) : path)).filter(hasContent);
  }

  /** A backup has its vault's files in `entries/`. Served with that vault gone or empty, it would show none of them. */
  refuseEmptyOriginal(): void {
    const { data, entries, isVault } = this.#layout;
    const copy = join(data, OWN);
    if (!isVault || hasContent(entries) || !hasContent(copy)) return;
    if (this.#read()[OWN]?.name === shortHash(this.#path))
      throw invalid(
        `${entries} has no files, and this backup has them in ${copy}; copy them back, or leave out --entries-path.`,
      );
  }

  /** Another process may have named the vault since this one looked. */
  refresh(): void {
    if (this.#known?.isSaved === false && this.#read()[this.#path]) this.#known = undefined;
  }

  /** Call it under the store's lock, before the name is first written anywhere. */
  async save(writer: DurableWriter): Promise<void> {
    const found = this.value;
    if (this.#known?.isSaved) return;
    const own = this.#path === OWN ? OWN : shortHash(this.#path);
    if (found === own || this.#isGone(found, this.#read())) return this.saveAs(found, writer);
    for (const file of [CHANGES_FILE, RETIRED_IDS_FILE].map((name) => join(this.#layout.history, name))) {
      const lines = [...linesBackwards<{ vault?: string }>(file)].filter(({ vault }) => vault === found);
      for (const line of lines.reverse()) appendLine(file, { ...line, vault: own });
    }
    await this.saveAs(own, writer, found);
  }

  async saveAs(name: string, writer: DurableWriter, copyOf?: string): Promise<void> {
    const vaults = {
      ...this.#read(),
      [this.#path]: { name, identity: identityOf(this.#layout.entries), copyOf },
    };
    await writer.write(this.#file, Buffer.from(`${JSON.stringify(vaults, null, 2)}\n`), { isPrivate: true });
    this.#known = { name, isSaved: true };
  }

  #read(): Vaults {
    const listed = Object.entries(readState<Vaults>(this.#file));
    return Object.fromEntries(listed.filter(([, vault]) => typeof vault?.name === "string")) as Vaults;
  }

  #find(): { name: string; isSaved: boolean } {
    const [path, vaults] = [this.#path, this.#read()];
    // A data path that has never served a vault needs no list.
    const saved = vaults[path]?.name ?? (path === OWN && !existsSync(this.#file) ? OWN : undefined);
    const name = saved ?? this.#earlierName(vaults) ?? (path === OWN ? OWN : shortHash(path));
    return { name, isSaved: saved !== undefined };
  }

  #isGone(name: string, vaults: Vaults): boolean {
    return !Object.entries<Vaults[string]>({ [OWN]: { name: OWN }, ...vaults }).some(
      ([path, vault]) =>
        vault.name === name &&
        path !== this.#path &&
        hasContent(path === OWN ? join(this.#layout.data, OWN) : path),
    );
  }

  /** The folder's name before it was moved, or the name of the folder that it is a copy of. */
  #earlierName(vaults: Vaults): string | undefined {
    const { data, entries, history } = this.#layout;
    const isGone = (name: string) => this.#isGone(name, vaults);
    const identity = identityOf(entries);
    const renamed = Object.values(vaults).find(
      (vault) => identity && vault.identity === identity && isGone(vault.name),
    );
    if (renamed) return renamed.name;

    const files = new EntryFiles(entries);
    const matchesFile = ({ id, key, version, previous, vault = "" }: ChangeRecord) => {
      const bytes = files.covers(key) && files.bytesOf(key);
      if (!bytes || parseFile(bytes).fields.id !== id) return false;
      // An id derived from a path can match in an unrelated vault, so it needs more evidence.
      return !isDerivedId(id) || isGone(vault) || (previous && shortHash(bytes) === version);
    };
    const changes = [...new ChangeLog(history).read().take(CHANGES_COMPARED)];
    const match = changes.find((change) => change.vault && matchesFile(change));
    // `<data path>/entries` cannot be unmounted by itself, so if it is missing it was moved.
    const ownHasMoved =
      !existsSync(join(data, OWN)) && !Object.values(vaults).some(({ name }) => name === OWN);
    return match?.vault ?? (ownHasMoved && changes.some(({ vault }) => vault === OWN) ? OWN : undefined);
  }
}
