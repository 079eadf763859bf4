import type { CheckOptions } from "../../code/checker.ts";
import type { Entry } from "../../entry/entry.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import type { Catalog } from "../catalog/index.ts";
import { type Caller, checkedProjectOf, currentHub, projectScope } from "../projects/index.ts";
import type { CheckoutMemory } from "../roots/index.ts";
import type { Pairs } from "../similar/index.ts";
import type { Checkouts } from "./checkouts.ts";
import { reliedOn } from "./fingerprints.ts";
import { notesOf } from "./notes.ts";
import { DoubtView } from "./view.ts";

interface Parts {
  catalog: Catalog;
  checkouts: Checkouts;
  files: EntryFiles;
  memory: CheckoutMemory | undefined;
  pairs: Pairs;
}

/** A view in which the code has been checked for some entries. */
export interface CheckedView extends DoubtView {
  /** Those of the entries that have a doubt, in no particular order. */
  inDoubt: Entry[];
  /** How many were not checked against the code: for lack of time, and for any other reason. */
  counts: { pending_checks: number; failed_checks: number };
}

/** Knows why a store's entries are in doubt. Callers differ in their checkouts, so each gets a view of its own. */
export class Doubts {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** For a few entries, such as the hits of a search. */
  async about(entries: Entry[], caller: Caller, options: CheckOptions = {}): Promise<CheckedView> {
    const { catalog, checkouts, files, memory, pairs } = this.#parts;
    const checker = checkouts.checkerFor(caller);
    const project = checkedProjectOf(caller);
    const covers = checker ? projectScope(catalog, currentHub(catalog, project)) : () => false;
    const needed = [...new Set(entries.flatMap((entry) => [entry, ...reliedOn(catalog, entry)]))].filter(
      covers,
    );
    // A client's checkout has none of the server's files.
    const notes = notesOf(needed, catalog, files, caller.checker ? undefined : project?.checkout);
    const checks = notes.length ? await checker?.check(notes, options) : undefined;
    const code = { covers, verdicts: new Map(Object.entries(checks?.verdicts ?? {})) };
    const view = new DoubtView({ catalog, pairs, memory, project: caller.project, code });
    const inDoubt = entries.filter((entry) => view.of(entry).length > 0);
    return Object.assign(view, { inDoubt, counts: view.uncheckedAmong(needed) });
  }

  /** For all the entries that pass a test. */
  among(accepts: (entry: Entry) => boolean, caller: Caller, options?: CheckOptions): Promise<CheckedView> {
    return this.about([...this.#parts.catalog.all().filter(accepts)], caller, options);
  }

  /** Without the code, and so at once: for ranking, and for a write under the store's lock. */
  withoutCode({ project }: Caller): DoubtView {
    const { catalog, pairs } = this.#parts;
    return new DoubtView({ catalog, pairs, project });
  }
}
