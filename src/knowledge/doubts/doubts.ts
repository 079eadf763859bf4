import { shortHash } from "../../base/hash.ts";
import type { CheckOptions, CodeChecker, Note, Verdict } from "../../code/checker.ts";
import type { UncheckedReason } from "../../code/unchecked.ts";
import type { Entry } from "../../entry/entry.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import type { Catalog } from "../catalog/index.ts";
import { type Caller, checkedProjectOf, currentHub, projectScope } from "../projects/index.ts";
import type { CheckoutMemory } from "../roots/index.ts";
import type { Pairs } from "../similar/index.ts";
import type { Checkouts } from "./checkouts.ts";
import { DoubtIndex } from "./doubt-index.ts";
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
  /** Those reasons, each once. */
  reasons: UncheckedReason[];
  /** For a later call of `among`. */
  cursor?: string;
}

/** Knows why a store's entries are in doubt. Callers differ in their checkouts, so each gets a view of its own. */
export class Doubts {
  readonly #parts: Parts;
  readonly #indexes = new Map<string, DoubtIndex>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** For a few entries, such as the hits of a search. It costs what they and their links cost, and needs no index. */
  async about(entries: Entry[], caller: Caller, options: CheckOptions = {}): Promise<CheckedView> {
    const view = await this.#check(entries, caller, this.#parts.checkouts.checkerFor(caller), options);
    return Object.assign(view, { inDoubt: entries.filter((entry) => view.of(entry).length > 0) });
  }

  /**
   * For all the entries that pass a test, at the cost of what has changed since the last such call. With the `cursor`
   * of an earlier view, `inDoubt` may leave out the entries that have gained neither `stale` nor `code_changed` since.
   */
  async among(
    accepts: (entry: Entry) => boolean,
    caller: Caller,
    { cursor, ...options }: Pick<CheckOptions, "waitMs" | "isPatient"> & { cursor?: string } = {},
  ): Promise<CheckedView> {
    const { catalog, checkouts } = this.#parts;
    const checker = checkouts.checkerFor(caller);
    // Nothing tells a server when a client's checkout changes.
    if (checker && !checker.follow) return this.about([...catalog.all().filter(accepts)], caller, options);
    const project = checkedProjectOf(caller);
    const key = checker ? JSON.stringify([project?.name, project?.checkout, caller.project?.checkout]) : "";
    const index = this.#indexes.get(key) ?? new DoubtIndex(catalog);
    this.#indexes.set(key, index);
    const now = index.cursor;
    const following = await checker?.follow?.(index.onDropped, options);
    if (checker && !following) index.reset();
    const { due, settle } = index.query(accepts);
    const view = await this.#check(due, caller, checker, options, index.verdicts);
    settle(view, following);
    return Object.assign(view, { inDoubt: index.inDoubt(accepts, cursor), cursor: now });
  }

  /** Changes whenever the caller's checkout does so in a way that bears on an entry, or a late check ends. */
  async stampOfCode(caller: Caller): Promise<string> {
    const view = await this.among(() => true, caller);
    const drops = [...this.#indexes.values()].map((index) => index.drops);
    return shortHash(JSON.stringify([drops, view.counts, view.inDoubt.map((entry) => view.of(entry))]));
  }

  /** The commits that have touched each entry's code since it was last confirmed, by id. None if time ran out. */
  async commitsSince(entries: Entry[], caller: Caller, options: CheckOptions = {}) {
    const checker = this.#parts.checkouts.checkerFor(caller);
    const notes = checker?.commitsSince ? this.notesOf(entries.filter(this.#scopeOf(caller)), caller) : [];
    return notes.length > 0 ? checker?.commitsSince?.(notes, options) : new Map<string, string[]>();
  }

  /** What the caller's checker is given of the entries. A client's checkout has none of the server's files. */
  notesOf(entries: Entry[], caller: Caller): Note[] {
    const { catalog, files } = this.#parts;
    return notesOf(entries, catalog, files, caller.checker ? undefined : checkedProjectOf(caller)?.checkout);
  }

  #scopeOf(caller: Caller): (entry: Entry) => boolean {
    const { catalog } = this.#parts;
    return projectScope(catalog, currentHub(catalog, checkedProjectOf(caller)));
  }

  /** Checks the entries and those that they rely on, and puts the results in `verdicts`. */
  async #check(
    entries: Entry[],
    caller: Caller,
    checker: CodeChecker | undefined,
    options: CheckOptions,
    verdicts = new Map<string, Verdict>(),
  ) {
    const { catalog, memory, pairs } = this.#parts;
    const covers = checker ? this.#scopeOf(caller) : () => false;
    const needed = new Set(entries);
    for (const entry of checker ? entries : [])
      for (const target of reliedOn(catalog, entry)) needed.add(target);
    const notes = this.notesOf([...needed].filter(covers), caller);
    const checks = notes.length ? await checker?.check(notes, options) : undefined;
    for (const { id } of needed) verdicts.delete(id);
    for (const [id, verdict] of Object.entries(checks?.verdicts ?? {})) verdicts.set(id, verdict);
    const view = new DoubtView({
      catalog,
      pairs,
      memory,
      project: caller.project,
      code: { covers, verdicts },
    });
    const reasons = view.uncheckedAmong(needed);
    const pending_checks = reasons.filter((reason) => reason === "pending").length;
    const counts = { pending_checks, failed_checks: reasons.length - pending_checks };
    return Object.assign(view, { counts, reasons: [...new Set(reasons)] });
  }

  /** Without the code, and so at once: for ranking, and for a write under the store's lock. */
  withoutCode({ project }: Caller): DoubtView {
    const { catalog, pairs } = this.#parts;
    return new DoubtView({ catalog, pairs, project });
  }
}
