import { inSlices } from "../../base/async.ts";
import { clip } from "../../base/text.ts";
import { hasConflictMarkers } from "../../entry/conflict-markers.ts";
import type { Entry } from "../../entry/entry.ts";
import { textOf } from "../../entry/new-secrets.ts";
import { rulesOf } from "../../entry/schema.ts";
import { secretsIn } from "../../entry/secrets.ts";
import { rootOf, shownPathOf } from "../../store/root.ts";
import {
  byKey,
  type Catalog,
  claimedSuccessors,
  isCurrent,
  latestOf,
  successorOf,
} from "../catalog/index.ts";
import { type CheckedView, CONFLICT_LINK, explain, explainChanges } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks, linksOut, resolveLink } from "../link-graph.ts";
import { overwritten, unhelpfulEntries } from "../read/index.ts";
import { isPinned } from "../roots/index.ts";
import { hasChapters, isFact, isIndexPage, isTemplate } from "../similar/index.ts";
import { isPrivateTarget, linkText, remedyForPrivate } from "../write/index.ts";
import { danglingFinder } from "./dangling.ts";
import type { Finding, Kind } from "./kinds.ts";
import type { OtherFiles } from "./other-files.ts";
import { editsOfRetired } from "./retired-edits.ts";
import { schemaFindings } from "./schema-checks.ts";
import { unusedAmong } from "./unused.ts";

/** The remedies of the other kinds are writes, which a source does not take. */
const KINDS_FOR_SOURCES = new Set<Kind>(["stale", "code_changed", "secret", "conflict_markers", "unhelpful"]);

/** With `only`, the slow checks of other kinds are left out. */
export async function examine(
  knowledge: Knowledge,
  doubts: CheckedView,
  others: OtherFiles,
  only?: Kind,
): Promise<Finding[]> {
  const { catalog } = knowledge;
  const entries = [...catalog.all()].sort(byKey);
  const current = entries.filter((entry) => isCurrent(catalog, entry));
  const unused = await unusedAmong(knowledge, !only || only === "cleanup_candidate" ? current : []);
  const danglingIn = danglingFinder(catalog, knowledge.files, others.all);
  const twins = await knowledge.pairs.nearDuplicates(!only || only === "near_duplicate" ? current : []);

  const findings = [...catalog.skipped].map(
    ([key, why]): Finding => ({ kind: "unreadable_file", id: key, path: key, detail: why }),
  );
  for (const key of others.passedOver)
    findings.push({ kind: "passed_over", id: key, path: key, detail: "only .md files are read" });
  for (const { path, message } of knowledge.absences())
    findings.push({ kind: "folder_away", id: path, detail: message });
  const report = (entry: Entry, kind: Kind, detail: string, other?: Entry) => {
    if (rootOf(entry.key).isReadOnly && !KINDS_FOR_SOURCES.has(kind)) return;
    findings.push({
      kind,
      id: entry.id,
      path: shownPathOf(entry),
      detail: clip(detail, 200),
      pair: other && [entry, other],
    });
  };
  for (const { lost, file } of overwritten(knowledge).filter(({ file }) => !file.problem))
    report(
      file,
      "unreadable_file",
      `it has lost its id; put that back, or run "inkwell history ${lost.id} --restore" for the last version that Inkwell wrote`,
    );
  for (const [entry, line] of editsOfRetired(knowledge))
    report(entry, "edited_after_retirement", `it is no longer current, but has gained "${clip(line, 120)}"`);
  for (const [entry, { count, reasons }] of !only || only === "unhelpful"
    ? await unhelpfulEntries(knowledge)
    : [])
    report(
      entry,
      "unhelpful",
      [`agents found it of no use ${count === 1 ? "once" : `${count} times`}`, ...reasons].join("; "),
    );
  await inSlices(entries, (entry) => {
    for (const finding of fileFindings(catalog, entry)) report(entry, ...finding);
  });
  await inSlices(current, (entry) => {
    for (const finding of [...typeFindings(catalog, entry), ...linkFindings(catalog, entry)])
      report(entry, ...finding);
    for (const link of danglingIn(entry))
      report(entry, "dangling_link", `${linkText(link)} points to no entry`);
    if (unused.has(entry)) report(entry, "cleanup_candidate", "not recalled in 90 days");
    const twin = twins.get(entry);
    if (twin) report(entry, "near_duplicate", `it says nearly the same as ${shownPathOf(twin)}`, twin);
    const stale = doubts.staleOf(entry);
    const changed = doubts.of(entry, "changed").map(({ finding }) => finding.ref);
    if (isPinned(knowledge, entry) && doubts.isAtOddsWithCode(entry))
      report(entry, "broken_rule", stale ? explain(stale) : explainChanges(changed));
    else if (stale) report(entry, "stale", explain(stale));
    else if (changed.length) report(entry, "code_changed", explainChanges(changed));
    for (const { id, reason } of stale?.because ?? [])
      if (reason === "conflict") report(entry, "sync_conflict", `it conflicts with ${id}`);
  });
  for (const [older, newer] of !only || only === "unsettled_pair" ? await knowledge.pairs.among(current) : [])
    report(older, "unsettled_pair", `the newer ${newer.id} ("${newer.title}") may replace it`, newer);
  return findings;
}

/** The checks that also apply to superseded and deprecated entries. */
function* fileFindings(catalog: Catalog, entry: Entry): Generator<[Kind, string]> {
  if (entry.problem) yield ["unreadable_file", `line ${entry.problem.line}: ${entry.problem.message}`];
  if (entry.id !== entry.claim && entry.declaresId)
    yield [
      "duplicate_id",
      `it is a copy of ${catalog.get(entry.claim)?.key}, which keeps the id ${entry.claim}`,
    ];
  if (entry.damagedCharset)
    yield ["damaged_encoding", `it is read as ${entry.damagedCharset}, and some of its bytes are not that`];
  if (hasConflictMarkers(entry.body)) yield ["conflict_markers", "it holds git's conflict markers"];
  const [secret] = secretsIn(textOf(entry));
  if (secret) yield ["secret", `it holds what looks like ${secret.kind}`];
  const earlier = catalog.get(entry.supersedes);
  const branches = earlier
    ? claimedSuccessors(catalog, earlier).map((branch) => latestOf(catalog, branch))
    : [];
  if (new Set(branches.filter((head) => !head.deprecated)).size > 1) {
    yield ["sync_conflict", `it is one of ${branches.length} successors of ${earlier?.id}`];
  }
}

/** A template is not filled in yet, and a document may use `type` in a sense of its own. */
function typeFindings(catalog: Catalog, entry: Entry): [Kind, string][] {
  const found = isTemplate(entry) ? [] : [...schemaFindings(catalog, entry)];
  if (entry.declaresId || !hasChapters(entry)) return found;
  return found.filter(([kind]) => kind !== "missing_body_field" && kind !== "missing_part_of");
}

function* linkFindings(catalog: Catalog, entry: Entry): Generator<[Kind, string]> {
  for (const link of entry.links) {
    const target = resolveLink(catalog, entry, link);
    if (target && isPrivateTarget(catalog, entry, target))
      yield [
        "dangling_link",
        `${linkText(link)} is private, so teammates lack it; ${remedyForPrivate(target)}`,
      ];
    if (link.type === CONFLICT_LINK) continue;
    if (target && successorOf(catalog, target) && latestOf(catalog, target) !== entry) {
      yield ["link_to_superseded", `${linkText(link)} is superseded by ${latestOf(catalog, target).id}`];
    }
  }
  if (rulesOf(catalog.schema, entry.type).digest_on_recall) return;
  const degree = new Set(
    [...linksOut(catalog, entry), ...backLinks(catalog, entry)].map((link) => link.entry),
  ).size;
  if (degree > catalog.schema.maxDegree && (entry.declaresId || isFact(entry)) && !isIndexPage(entry))
    yield ["high_degree", `it is linked with ${degree} entries`];
}
