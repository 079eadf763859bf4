import { reachable } from "../../base/collections.ts";
import type { Following, Verdict } from "../../code/checker.ts";
import type { Entry } from "../../entry/entry.ts";
import { weightOf } from "../../entry/schema.ts";
import { type Catalog, predecessorsOf, successorOf } from "../catalog/index.ts";
import { linkNamesFor } from "../link-graph.ts";
import { reliedOn } from "./fingerprints.ts";
import { CONFLICT_LINK } from "./links.ts";
import type { DoubtView } from "./view.ts";

/**
 * The entries that are in doubt for the callers in one checkout. It is kept up lazily: a change makes some entries
 * dirty, and the next query that accepts them works their doubts out again.
 */
export class DoubtIndex {
  /** By id, for the entries that are not dirty. */
  readonly verdicts = new Map<string, Verdict>();
  readonly #catalog: Catalog;
  readonly #id = crypto.randomUUID();
  readonly #inDoubt = new Set<Entry>();
  readonly #dirty = new Set<Entry>();
  /** The entries that have changed, or whose verdicts have, since the last query. */
  readonly #changed = new Set<Entry>();
  /** The keys of the dirty entries that a change made so. The others have not been looked at yet. */
  readonly #affected = new Set<string>();
  /** By key, for the entries that are stale or whose code has changed: which of the two, and since when. */
  readonly #marked = new Map<string, { isStale: boolean; at: number }>();
  #isAllDirty = true;
  #queries = 0;
  /** How many verdicts the code's changes have dropped. */
  drops = 0;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    catalog.watch((entry) => {
      // An id that passes from one file to another changes where links lead.
      this.#isAllDirty ||= entry.id !== entry.claim || catalog.copiesOf(entry.claim).length > 0;
      this.#changed.add(entry);
      // Nobody may ask again, and this must not hold on to every old entry.
      if (this.#changed.size > catalog.size + 1000) this.reset();
    });
  }

  readonly onDropped = (id: string): void => {
    const entry = this.#catalog.get(id);
    if (entry) this.#changed.add(entry);
    this.drops++;
  };

  reset(): void {
    this.#isAllDirty = true;
    this.#changed.clear();
  }

  /** Starts a query. Check the entries that are `due`, and then call `settle` with a view of the result. */
  query(accepts: (entry: Entry) => boolean) {
    this.#spreadChanges();
    const [query, due] = [++this.#queries, [...this.#dirty.values().filter(accepts)]];
    const settle = (view: DoubtView, following?: Following) => {
      for (const entry of due) {
        if (!this.#has(entry)) continue;
        const [doubts, isStale] = [view.of(entry), Boolean(view.staleOf(entry))];
        if (doubts.length > 0) this.#inDoubt.add(entry);
        else this.#inDoubt.delete(entry);
        const before = this.#marked.get(entry.key);
        if (!isStale && view.of(entry, "changed").length === 0) this.#marked.delete(entry.key);
        else if (before?.isStale !== isStale) {
          const isNews = this.#affected.has(entry.key) || this.#changed.has(entry);
          // A mark that a late first check finds is as old as the code that earned it.
          this.#marked.set(entry.key, {
            isStale,
            at: isNews ? Date.now() : (following?.changedAt(entry.id) ?? 0),
          });
        }
        // A later query may have made it dirty again, or have had newer verdicts than these.
        if (
          query !== this.#queries ||
          [entry, ...reliedOn(this.#catalog, entry)].some((one) => view.isVolatile(one))
        )
          this.#dirty.add(entry);
        else if (this.#dirty.delete(entry)) this.#affected.delete(entry.key);
      }
    };
    return { due, settle };
  }

  /** Names this moment, for `inDoubt`. */
  get cursor(): string {
    return `${this.#id}.${Date.now()}`;
  }

  /** With a cursor of this index, only the entries that have become stale since, or whose code has come to be changed. */
  inDoubt(accepts: (entry: Entry) => boolean, cursor = ""): Entry[] {
    const [id, time] = cursor.split(".");
    if (id !== this.#id) return [...this.#inDoubt.values().filter(accepts)];
    const since: Entry[] = [];
    for (const [key, { at }] of this.#marked) {
      const entry = at >= Number(time) && this.#catalog.byKey.get(key);
      if (entry && accepts(entry)) since.push(entry);
    }
    return since;
  }

  #has(entry: Entry): boolean {
    return this.#catalog.byKey.get(entry.key) === entry;
  }

  /** Makes dirty what has changed, and what relies on that: directly, or through one other entry. */
  #spreadChanges(): void {
    const catalog = this.#catalog;
    const changed = [...this.#changed];
    this.#changed.clear();
    // Projects decide what is checked and where links lead, and ADRs name each other by number.
    this.#isAllDirty ||= changed.some(
      (entry) => catalog.isHub(entry) || entry.adr || catalog.find("partOf", entry.id).length > 0,
    );
    const own = chainsOf(catalog, changed);
    const direct = relyingOn(catalog, own);
    for (const entry of [...own, ...direct, ...relyingOn(catalog, chainsOf(catalog, direct))]) {
      this.#dirty.add(entry);
      this.#affected.add(entry.key);
    }
    if (this.#isAllDirty) for (const entry of catalog.all()) this.#dirty.add(entry);
    for (const entry of this.#isAllDirty ? [...this.#dirty, ...this.#inDoubt] : changed) {
      if (this.#has(entry)) continue;
      this.#dirty.delete(entry);
      this.#inDoubt.delete(entry);
      if (!catalog.byKey.has(entry.key)) this.#marked.delete(entry.key);
    }
    this.#isAllDirty = false;
  }
}

/** The entries, with all that come before and after them in their chains. They may have left the catalog. */
function chainsOf(catalog: Catalog, entries: Entry[]): Entry[] {
  return reachable(entries, (entry) =>
    [
      catalog.get(entry.superseded_by) ?? [],
      successorOf(catalog, entry) ?? [],
      catalog.find("supersedes", entry.id),
      predecessorsOf(catalog, entry),
    ].flat(),
  );
}

/** The entries with a link that may lead to one of the targets, and that can make them stale. */
function relyingOn(catalog: Catalog, targets: Entry[]): Entry[] {
  const names = [...new Set(targets.flatMap(linkNamesFor))];
  return [...new Set(names.flatMap((name) => catalog.find("linkName", name)))].filter(({ links }) =>
    links.some((link) => link.type === CONFLICT_LINK || weightOf(catalog.schema, link) > 0),
  );
}
