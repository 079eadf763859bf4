import type { Entry } from "../../entry/entry.ts";
import { linesNotIn } from "../../entry/merge/hunks.ts";
import { parseFile } from "../../entry/parse.ts";
import type { ChangeRecord } from "../../store/change-log.ts";
import { rootOf } from "../../store/root.ts";
import { isCurrent, latestOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";

/**
 * The entries in a repository that gained text after they were retired here, as when git merges a teammate's edit
 * with a supersede. Each comes with the first such line that its successor lacks.
 */
export function* editsOfRetired({ catalog, history }: Knowledge): Generator<[Entry, string]> {
  const retired = [
    ...catalog.all().filter((entry) => rootOf(entry.key).isRepository && !isCurrent(catalog, entry)),
  ];
  if (retired.length === 0) return;
  const lastChanges = new Map<string, ChangeRecord>(
    [...history.changes()].reverse().map((change) => [change.id, change]),
  );
  for (const entry of retired) {
    const last = lastChanges.get(entry.id);
    const copy = last && last.version !== entry.version && history.copyOf(entry.id, last.version);
    if (!copy) continue;
    const { fields, body } = parseFile(copy.read());
    if (!fields.superseded_by && !fields.deprecated) continue;
    const latest = latestOf(catalog, entry);
    const [line] = linesNotIn(entry.body, latest === entry ? body : `${body}\n${latest.body}`);
    if (line) yield [entry, line];
  }
}
