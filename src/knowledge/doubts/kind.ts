import type { Verdict } from "../../code/checker.ts";
import type { Entry } from "../../entry/entry.ts";
import type { CurrentProject } from "../../git/repository.ts";
import type { Catalog } from "../catalog/index.ts";
import type { CheckoutMemory } from "../roots/index.ts";
import type { Pairs } from "../similar/index.ts";
import type { Doubt } from "./wording.ts";

/** One reason to doubt an entry. To add one, write its file, list it in `view.ts`, and word it in `wording.ts`. */
export interface Kind {
  /** The doubts that follow from the context. */
  of?(entry: Entry, context: Context): Doubt[];
  /** Whether they can change while the store and the verdicts stay the same. The index then asks at every query. */
  isVolatile?(entry: Entry, context: Context): boolean;
  /** The doubts that take a query. It is made only for the entries whose marks are shown. */
  lookUp?(entries: Entry[], context: Context): Promise<Map<Entry, Doubt>>;
}

/** The store and the code, as one caller sees them during one call. */
export interface Context {
  catalog: Catalog;
  pairs?: Pairs;
  memory?: CheckoutMemory;
  project?: CurrentProject;
  /** Absent if the caller has no checkout, or the code was not asked. */
  code?: {
    /** Whether the entry is of the checkout's project, or of none. */
    covers(entry: Entry): boolean;
    /** By id. An entry without one has nothing to report. */
    verdicts: ReadonlyMap<string, Verdict>;
  };
}
