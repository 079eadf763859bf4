import { sparse } from "../../base/sparse.ts";
import { hasConflictMarkers } from "../../entry/conflict-markers.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { isFromCheckout, isSource, shownPathOf, sourcePathOf } from "../../store/checkout-folder.ts";
import type { Caller } from "../caller.ts";
import { byTitle } from "../catalog.ts";
import { isCurrent } from "../chains.ts";
import { stalenessOf } from "../code-checks.ts";
import type { Knowledge } from "../knowledge.ts";
import { currentHub, hubsOf, projectScope } from "../projects.ts";
import { unusualShortId } from "../short-ids.ts";

/** The entries of the caller's checkout that are stale, and those whose code has changed. */
export async function check(knowledge: Knowledge, { since }: { since?: string }, caller: Caller) {
  await knowledge.refresh();
  const { catalog } = knowledge;
  const inScope = projectScope(catalog, currentHub(catalog, caller.project));
  const entries = [...catalog.all().filter((entry) => inScope(entry) && isCurrent(catalog, entry))].sort(
    byTitle,
  );
  const staleness = await stalenessOf(knowledge, caller, entries, { isDetailed: true, since });

  // Only the code ties an entry of no project to this checkout, and only the code tells what a branch broke.
  const isListed = (entry: Entry) =>
    staleness.hasLostCode(entry) || (since === undefined && hubsOf(catalog, entry).length > 0);
  const stale = entries.flatMap((entry) => {
    const because = isListed(entry) && staleness.of(entry)?.because;
    return because
      ? {
          ...named(entry),
          ...sparse({ short_id: unusualShortId(catalog, entry), source: sourcePathOf(entry) }),
          because: withLines(knowledge, entry, because),
        }
      : [];
  });
  const code_changed = entries.flatMap((entry) => {
    const changes = staleness.hasLostCode(entry) ? [] : staleness.codeChangesOf(entry);
    return changes.length
      ? {
          ...named(entry),
          ...sparse({ short_id: unusualShortId(catalog, entry), source: sourcePathOf(entry) }),
          changes: withLines(knowledge, entry, changes),
        }
      : [];
  });
  const damaged = entries.flatMap((entry) => {
    const problem = isFromCheckout(entry.key) && damageOf(entry);
    return problem ? { path: shownPathOf(entry), ...problem } : [];
  });
  const obstacle = knowledge.checkouts.checkerFor(caller)
    ? staleness.checkFailure
    : "There is no git checkout here; run it inside one.";
  return {
    success: stale.length === 0,
    checked: entries.filter((entry) => !catalog.isHub(entry)).length,
    stale,
    code_changed,
    ...sparse({
      damaged,
      pending_checks: staleness.pendingChecks,
      warning: obstacle && `Nothing was checked against the code. ${obstacle}`,
    }),
  };
}

/** What would otherwise be committed unnoticed: frontmatter that cannot be read, or an unfinished merge. */
function damageOf({ problem, body }: Entry): { line?: number; message: string } | undefined {
  if (problem) return { line: problem.line, message: problem.message };
  return hasConflictMarkers(body) ? { message: "it holds git's conflict markers" } : undefined;
}

/** For a source, adds the line that names each thing. */
function withLines<T extends { ref?: string }>(
  { files }: Knowledge,
  { key }: Entry,
  findings: T[],
): (T & { source_line?: number })[] {
  const file = isSource(key) ? files.read(key) : undefined;
  if (!file || !("bytes" in file)) return findings;
  const lines = parseFile(file.bytes).text.split("\n");
  return findings.map((finding) => {
    const ref = finding.ref ?? "";
    const quoted = lines.findIndex((line) => line.includes(`\`${ref}\``));
    return {
      ...finding,
      ...sparse({ source_line: 1 + (quoted < 0 ? lines.findIndex((line) => line.includes(ref)) : quoted) }),
    };
  });
}
