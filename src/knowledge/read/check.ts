import { sparse } from "../../base/sparse.ts";
import { mayNameCode } from "../../code/mentions/index.ts";
import { hasConflictMarkers } from "../../entry/conflict-markers.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { rootOf, shownPathOf, sourcePathOf } from "../../store/root.ts";
import { byTitle, isCurrent, resolveEntry, unusualShortId } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, currentHub, hubsOf, projectScope } from "../projects/index.ts";
import { isPinned } from "../roots/index.ts";
import { originOf } from "./origin.ts";
import { privateFilesIn } from "./private-files.ts";
import { unreadParts } from "./unread.ts";

interface CheckRequest {
  since?: string;
  entry_ids?: string[];
}

/** The entries of the caller's checkout that are stale or whose code has changed, and all that could not be checked. */
export async function check(knowledge: Knowledge, { since, entry_ids }: CheckRequest, caller: Caller) {
  await knowledge.refresh();
  const { catalog } = knowledge;
  const inScope = projectScope(catalog, currentHub(catalog, caller.project));
  const isChecked = (entry: Entry) => rootOf(entry.key).isInCheckout || inScope(entry);
  const chosen = entry_ids?.map((id) => resolveEntry(catalog, id));
  const all = chosen ? [...new Set(chosen)] : [...catalog.all().filter(isChecked)];
  const doubts = await knowledge.doubts.about(all, caller, {
    isDetailed: true,
    isPatient: true,
    since,
  });
  const entries = doubts.inDoubt.toSorted(byTitle);
  // A report does no harm, and in CI nobody has trusted the clone. A hook would tell an agent to undo its work.
  const isRule = (entry: Entry) =>
    caller.staysInProject
      ? isPinned(knowledge, entry)
      : entry.inkwell_pinned && !rootOf(entry.key).isReadOnly;
  const isBroken = (entry: Entry) => isRule(entry) && doubts.isAtOddsWithCode(entry);
  const hasLostCode = (entry: Entry) => doubts.of(entry, "gone").length > 0;
  const described = (entry: Entry) => ({
    ...named(entry),
    ...sparse({
      short_id: unusualShortId(catalog, entry),
      source: sourcePathOf(entry),
      repo: originOf(knowledge, entry).repo,
      pinned: Boolean(isRule(entry)),
    }),
  });

  // Only the code ties an entry of no project to this checkout, and only the code tells what a branch broke.
  const countsLinks = (entry: Entry) => since === undefined && hubsOf(catalog, entry).length > 0;
  const stale = entries.flatMap((entry) => {
    const because = (hasLostCode(entry) || countsLinks(entry)) && doubts.staleOf(entry)?.because;
    return because && !isBroken(entry)
      ? { ...described(entry), because: withLines(knowledge, entry, because) }
      : [];
  });
  const code_changed = entries.flatMap((entry) => {
    const changes =
      hasLostCode(entry) || isBroken(entry) ? [] : doubts.of(entry, "changed").map(({ finding }) => finding);
    return changes.length ? { ...described(entry), changes: withLines(knowledge, entry, changes) } : [];
  });
  const broken_rules = entries.filter(isBroken).map((entry) => ({
    ...described(entry),
    because: doubts.staleOf(entry)?.because ?? [],
    changes: doubts.of(entry, "changed").flatMap(({ finding, isQuote }) => (isQuote ? finding : [])),
  }));
  const unchecked = entries.flatMap((entry) => {
    const [why] = doubts.of(entry, "unchecked");
    if (!why || (why.reason === "unrecorded_link" && !countsLinks(entry))) return [];
    return { ...described(entry), reason: why.reason, ...sparse({ refs: why.refs, detail: why.detail }) };
  });
  const damaged = all
    .filter(damageOf)
    .sort(byTitle)
    .flatMap((entry) => {
      const problem = damageOf(entry);
      return problem ? { path: shownPathOf(entry), ...problem } : [];
    });
  const exposed = chosen ? [] : privateFilesIn(knowledge);
  const unread = await unreadParts(knowledge, caller);
  const faults = { broken_rules, damaged, private: exposed, unchecked, unread };
  return {
    success: [stale, ...Object.values(faults)].every((list) => list.length === 0),
    checked: all.filter((entry) => !catalog.isHub(entry) && isCurrent(catalog, entry)).length,
    stale,
    code_changed,
    ...sparse({
      ...faults,
      pending_checks: doubts.counts.pending_checks,
      warning: unread.find(({ reason }) => reason === "no_checkout")?.message,
    }),
  };
}

/**
 * An unfinished merge that would be committed unnoticed, or frontmatter that cannot be read, which may hide the
 * entry's record. A source has no record, and its header is for another program.
 */
function damageOf({ key, problem, body }: Entry): { line?: number; message: string } | undefined {
  if (problem && !rootOf(key).isReadOnly && (rootOf(key).isRepository || mayNameCode(body)))
    return { line: problem.line, message: problem.message };
  return rootOf(key).isInCheckout && hasConflictMarkers(body)
    ? { message: "it holds git's conflict markers" }
    : undefined;
}

/** For a source, adds the line that names each thing. */
function withLines<T extends { ref?: string; source_line?: number }>(
  { files }: Knowledge,
  { key }: Entry,
  findings: T[],
): (T & { source_line?: number })[] {
  const file = rootOf(key).isReadOnly ? files.read(key) : undefined;
  if (!file || !("bytes" in file)) return findings;
  const lines = parseFile(file.bytes).text.split("\n");
  return findings.map((finding) => {
    if (finding.source_line) return finding;
    const ref = finding.ref ?? "";
    const quoted = lines.findIndex((line) => line.includes(`\`${ref}\``));
    return {
      ...finding,
      ...sparse({ source_line: 1 + (quoted < 0 ? lines.findIndex((line) => line.includes(ref)) : quoted) }),
    };
  });
}
