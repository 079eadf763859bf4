import { shortHash } from "../../base/hash.ts";
import { round, sparse } from "../../base/sparse.ts";
import { parseTime } from "../../base/time.ts";
import type { Checks, Finding } from "../../code/checker.ts";
import type { Unchecked } from "../../code/unchecked.ts";
import { anchorOf, hasAnchors } from "../../entry/anchors.ts";
import { type Entry, fingerprint } from "../../entry/entry.ts";
import { isTentative } from "../../entry/links.ts";
import { weightOf } from "../../entry/schema.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { type Catalog, cachedByRevision, isCurrent, latestOf, lineageOf } from "../catalog/index.ts";
import { type LinkSource, linksIn, resolveLink } from "../link-graph.ts";
import {
  currentHub,
  hubsOf,
  isRelativePath,
  resourceExists,
  resourceFingerprint,
} from "../projects/index.ts";
import { mayBeSparse } from "../roots/index.ts";
import { type Cause, codeCause, type Marks, type Stale } from "./wording.ts";

interface CodeChecks extends Checks {
  /** Whether an entry is of a project whose code the caller has. */
  inScope(entry: Entry): boolean;
}

interface Dependency {
  id: string;
  weight: number;
  target?: Entry;
}

interface Assessment extends Stale {
  /** What each entry that it relies on adds to the score. */
  byHead: Map<Entry | undefined, number>;
}

export const CONFLICT_LINK = "conflicts_with";
const STALE_FROM = 0.5;
/** The fingerprint that is recorded for a missing entry or file. */
export const GONE = shortHash("gone");

function dependenciesOf(catalog: Catalog, from: LinkSource & Pick<Entry, "links" | "checked">): Dependency[] {
  const byId = new Map<string, Dependency>();
  for (const link of from.links) {
    const weight = weightOf(catalog.schema, link);
    if (weight === 0) continue;
    const resolved = resolveLink(catalog, from, link);
    if (!resolved && isTentative(link)) continue;
    // A wiki-link resolves to a successor with the same title, but `checked` still refers to the predecessor.
    const earlier = resolved && link.kind === "wiki" ? lineageOf(catalog, resolved) : undefined;
    const target = earlier?.find(({ id }) => recorded(from, id)) ?? resolved;
    const id = target?.id ?? link.target;
    if (weight > (byId.get(id)?.weight ?? 0)) byId.set(id, { id, weight, target });
  }
  return [...byId.values()];
}

/** The entries whose staleness spreads to this one. */
export function reliedOn(catalog: Catalog, entry: Entry): Entry[] {
  return dependenciesOf(catalog, entry).flatMap(({ target }) => (target ? latestOf(catalog, target) : []));
}

// A changed file gets a new `Entry`, so the hash can be cached by object.
const fingerprints = new WeakMap<Entry, string>();

/**
 * A target's fingerprint for `checked`; `head` is the last of its chain. A superseded target gets one from its
 * successor's text, so that a confirmed entry goes stale again when the successor changes.
 */
function stateOf(target: Entry | undefined, head: Entry | undefined): string {
  if (!head) return GONE;
  let text = fingerprints.get(head);
  if (!text) {
    text = fingerprint(head.body);
    fingerprints.set(head, text);
  }
  if (head.deprecated) return shortHash(`deprecated ${head.id}`);
  return head === target ? text : shortHash(`superseded ${head.id} ${text}`);
}

/**
 * The links' part of `checked` after a write. With `refresh` every target is fingerprinted anew; without, only
 * current targets that have no fingerprint yet.
 */
export function checkedLinks(
  catalog: Catalog,
  entry: LinkSource & Pick<Entry, "links" | "checked">,
  refresh: boolean,
): Record<string, string> {
  return Object.fromEntries(
    dependenciesOf(catalog, refresh ? { ...entry, checked: undefined } : entry).flatMap(({ id, target }) => {
      const kept = refresh ? undefined : recorded(entry, id);
      const state =
        kept ??
        (refresh || (target && isCurrent(catalog, target))
          ? stateOf(target, target && latestOf(catalog, target))
          : undefined);
      return state ? [[id, state]] : [];
    }),
  );
}

export function recorded({ checked }: Pick<Entry, "checked">, name: string): string | undefined {
  const value = checked?.[name];
  // A name such as `constructor` would match an inherited property.
  return typeof value === "string" ? value : undefined;
}

/** Staleness as one caller sees it at one moment. It is computed on reading and stored nowhere. */
export class Staleness {
  readonly #catalog: Catalog;
  readonly #project: CurrentProject | undefined;
  readonly #checks: CodeChecks | undefined;
  /** Many entries may rely on one, which is then assessed once. */
  readonly #behind = cachedByRevision(() => new Map<Entry, Assessment>());
  #last: { entry: Entry; because: Cause[] } | undefined;
  #hub: { entry?: Entry } | undefined;

  constructor(catalog: Catalog, project?: CurrentProject, checks?: CodeChecks) {
    this.#catalog = catalog;
    this.#project = project;
    this.#checks = checks;
  }

  /** How many entries were not checked against the code: for lack of time, and for any other reason. */
  get uncheckedCounts(): { pending_checks: number; failed_checks: number } {
    const { verdicts = {}, pending = 0 } = this.#checks ?? {};
    const failed = Object.values(verdicts).filter(
      ({ unchecked }) => unchecked && unchecked.reason !== "pending",
    );
    return { pending_checks: pending, failed_checks: failed.length };
  }

  marksOf(entry: Entry): Marks {
    return sparse({
      stale: this.of(entry),
      code_changed: this.codeChangesOf(entry).map(({ ref }) => ref),
      not_in_checkout: this.#verdictOn(entry.id)?.awaited,
      unchecked: this.uncheckedOf(entry)?.reason,
    });
  }

  /** Why the entry may be stale without being marked so, if it may. */
  uncheckedOf(entry: Entry): Unchecked | undefined {
    const inCode = this.#verdictOn(entry.id)?.unchecked;
    if (inCode || !isCurrent(this.#catalog, entry)) return inCode;
    const refs = this.#unrecordedChanges(entry).map(({ title }) => title);
    if (refs.length > 0) return { reason: "unrecorded_link", refs };
    const isElsewhere =
      hasAnchors(entry.anchors) && hubsOf(this.#catalog, entry).length > 0 && !this.#checks?.inScope(entry);
    return isElsewhere ? { reason: "no_checkout" } : undefined;
  }

  /** A link that was added by hand has no hash, so all that shows is that its target was written later. */
  #unrecordedChanges(entry: Entry): Entry[] {
    return dependenciesOf(this.#catalog, entry).flatMap(({ id, weight, target }) => {
      const isOpen =
        target && weight >= STALE_FROM && !recorded(entry, id) && isCurrent(this.#catalog, target);
      return isOpen && (parseTime(target.updated) ?? 0) > entry.modified ? target : [];
    });
  }

  /** Whether something that the entry names is gone from the code. */
  hasLostCode({ id }: Entry): boolean {
    return Boolean(this.#verdictOn(id)?.gone.length);
  }

  /** The code that the entry speaks of, and that has changed since. */
  codeChangesOf({ id }: Entry): Finding[] {
    return this.#verdictOn(id)?.changed ?? [];
  }

  /** Undefined unless the entry is stale. Superseded and deprecated entries never are. */
  of(entry: Entry): Stale | undefined {
    if (entry.links.length === 0 && !entry.checked && !this.#verdictOn(entry.id)) return undefined;
    const { score, because } = this.#assess(entry, 1);
    this.#last = { entry, because };
    const isStale = round(score) >= STALE_FROM && isCurrent(this.#catalog, entry);
    return isStale ? { score: round(score), because } : undefined;
  }

  /** The entries whose new text made this one stale, directly or through another. */
  correctionsOf(entry: Entry, hop: 1 | 2 = 1): Entry[] {
    const { because } = hop === 1 && this.#last?.entry === entry ? this.#last : this.#assess(entry, hop);
    return because.flatMap(({ id, reason, superseded_by }) => {
      const source = reason === "code" ? undefined : this.#catalog.get(superseded_by ?? id);
      if (!source || source.deprecated) return [];
      return reason === "stale" ? this.correctionsOf(latestOf(this.#catalog, source), 2) : [source];
    });
  }

  /** Whether the entry's file differs from `checked`. Known only in a checkout of the entry's project. */
  resourceState(entry: Entry): "changed" | "missing" | undefined {
    const file = this.#recordedFile(entry);
    if (!file) return undefined;
    const now = resourceFingerprint(file.checkout, file.resource);
    if ((now ?? GONE) === file.fingerprint) return undefined;
    return now ? "changed" : "missing";
  }

  #recordedFile(entry: Entry): { checkout: string; resource: string; fingerprint: string } | undefined {
    const { resource } = entry;
    const checkout = this.#project?.checkout;
    const fingerprint = resource && checkout && isRelativePath(resource) && recorded(entry, resource);
    if (!fingerprint || this.#verdictOn(entry.id)?.awaited.includes(resource)) return undefined;
    // A sparse checkout has tracked files that are not on disk, and the code check knows those from git.
    const isTracked = !entry.anchors || anchorOf(entry.anchors, resource);
    if (isTracked && !resourceExists(checkout, resource) && mayBeSparse(checkout)) return undefined;
    this.#hub ??= { entry: currentHub(this.#catalog, this.#project) };
    return hubsOf(this.#catalog, entry).includes(this.#hub.entry as Entry)
      ? { checkout, resource, fingerprint }
      : undefined;
  }

  #verdictOn(id: string) {
    const verdicts = this.#checks?.verdicts;
    return verdicts && Object.hasOwn(verdicts, id) ? verdicts[id] : undefined;
  }

  /** A `resource` that is gone is `missing`; what the text names is `code`. */
  #causesInCode(entry: Entry): Cause[] {
    const { resource = "", title, body } = entry;
    const gone = this.#verdictOn(entry.id)?.gone ?? [];
    const [file, lost] = [this.#recordedFile(entry), gone.find(({ ref }) => ref === resource)];
    const isMissing = lost || (file && file.fingerprint !== GONE && !resourceExists(file.checkout, resource));
    const missing: Cause[] = isMissing
      ? [
          {
            id: resource,
            title: resource,
            reason: "missing",
            ...sparse({ now: lost?.now, commit: lost?.commit }),
          },
        ]
      : [];
    const named = gone.filter((finding) => finding !== lost || `${title} ${body}`.includes(resource));
    return [...missing, ...named.map((finding) => ({ ...codeCause(finding.ref), ...finding }))];
  }

  /** The depth limit is also what makes cycles safe. */
  #assess(entry: Entry, hop: 1 | 2): Assessment {
    let score = 0;
    const byHead = new Map<Entry | undefined, number>();
    const because: Cause[] = [];
    for (const { id, weight, target } of dependenciesOf(this.#catalog, entry)) {
      const head = target && latestOf(this.#catalog, target);
      if (head === entry) continue;
      const cause = directCause(recorded(entry, id), id, target, head);
      const count = cause
        ? 1
        : head && hop === 1 && !head.deprecated
          ? this.#scoreBehind(head, entry) / 2
          : 0;
      if (count === 0) continue;
      score += weight * count;
      byHead.set(head, (byHead.get(head) ?? 0) + weight * count);
      because.push(cause ?? { id, title: target?.title ?? id, reason: "stale" });
    }
    for (const link of entry.links) {
      const rival = link.type === CONFLICT_LINK && resolveLink(this.#catalog, entry, link);
      if (!rival) continue;
      score += 1;
      because.push({ id: rival.id, title: rival.title, reason: "conflict" });
    }
    const inCode = this.#causesInCode(entry);
    return { score: score + Number(inCode.length > 0), because: [...because, ...inCode], byHead };
  }

  /** The score of an entry that `origin` relies on, without what it owes to `origin` itself. */
  #scoreBehind(entry: Entry, origin: Entry): number {
    const known = this.#behind(this.#catalog);
    const assessment = known.get(entry) ?? this.#assess(entry, 2);
    known.set(entry, assessment);
    return round(assessment.score - (assessment.byHead.get(origin) ?? 0), 9);
  }
}

/** Why a target is not as it was recorded, if it is not. `head` is the last of its chain. */
function directCause(known: string | undefined, id: string, target?: Entry, head?: Entry): Cause | undefined {
  // Test `known` first, to avoid hashing.
  if (known && known === stateOf(target, head)) return undefined;
  if (!target || !head) return { id, title: id, reason: "gone" };
  const { title } = target;
  if (head !== target) return { id, title, reason: "superseded", superseded_by: head.id };
  if (target.deprecated) return { id, title, reason: "deprecated" };
  return known && known !== GONE ? { id, title, reason: "changed" } : undefined;
}

/**
 * Call it before a change to `entry`; the function that it returns, called afterwards, lists the
 * entries that the change made stale.
 */
export function watchDependents(catalog: Catalog, entry: Entry, project?: CurrentProject): () => Entry[] {
  const relying = (target: Entry) =>
    linksIn(catalog, target, (link) => weightOf(catalog.schema, link) > 0).map((relation) => relation.entry);
  const direct = [...new Set(relying(entry))].filter((other) => isCurrent(catalog, other));
  const before = new Staleness(catalog, project);
  const fresh = [...new Set([...direct, ...direct.flatMap(relying)])].filter((other) => !before.of(other));
  return () => {
    const after = new Staleness(catalog, project);
    return fresh
      .flatMap(({ key }) => catalog.byKey.get(key) ?? [])
      .filter((other) => other.key !== entry.key && after.of(other));
  };
}
