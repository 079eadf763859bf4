import type { Entry } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { isMarkedPrivate } from "../../entry/privacy.ts";
import type { History } from "../../store/history.ts";
import { rootOf } from "../../store/root.ts";
import type { Catalog } from "../catalog/index.ts";

/** What a server that others can read leaves out: the entries of the user's own store that are marked private. */
export class Withheld {
  readonly #catalog: Catalog;
  readonly #history: History;
  readonly #seen = new Set<string>();
  /** By the path of a copy in history, which never changes. */
  readonly #copies = new Map<string, boolean>();

  constructor(catalog: Catalog, history: History) {
    this.#catalog = catalog;
    this.#history = history;
  }

  /** Whether the entry must stay out of the catalog. */
  takes({ id, key, private: isPrivate }: Entry): boolean {
    if (!isPrivate || !rootOf(key).isPrivate) return false;
    this.#seen.add(id);
    return true;
  }

  /** Whether the id is that of such an entry, even one that has been deleted. */
  has(id: string): boolean {
    if (this.#catalog.get(id)) return false;
    if (this.#seen.has(id)) return true;
    const [last] = this.#history.allCopiesOf(id);
    if (!last) return false;
    if (!this.#copies.has(last.path)) this.#copies.set(last.path, isMarkedPrivate(parseFile(last.read())));
    return this.#copies.get(last.path) === true;
  }
}
