import { plural } from "../base/text.ts";
import type { Finding } from "../code/checker.ts";
import {
  explain,
  explainBreak,
  explainChanges,
  type Marks,
  markLabels,
  markLines,
} from "../knowledge/doubts/index.ts";
import type { OperationName, Output } from "../operations/index.ts";
import { problemsOf, shortfallOf } from "./check-problems.ts";
import { sourceFindingText } from "./source-findings.ts";
import { bold, dim, green, indent, table, yellow } from "./terminal.ts";

type Maybe = string | false | 0 | undefined;
const lines = (...parts: Maybe[]) => parts.filter(Boolean).join("\n");
const blocks = (...parts: Maybe[]) => parts.filter(Boolean).join("\n\n");
const facts = (...parts: Maybe[]) => dim(parts.filter(Boolean).join(" · "));
const short = (id: string) => (id.length === 36 ? id.slice(0, 8) : id);
const hashTags = (names: string[]) => names.map((tag) => `#${tag}`).join(" ");
const nameList = (heading: string, entries?: { id: string; title: string }[]) =>
  entries?.length && lines(heading, ...entries.map(({ id, title }) => `  ${short(id)}  ${title}`));

function retired(entry: Marks & { superseded_by?: string; deprecated?: string }): string {
  if (entry.verified) return green(lines(...markLines(entry, String)));
  const text = lines(
    ...markLines(entry, ({ id, title }) => `${short(id)} ${title}`),
    entry.superseded_by && `Superseded by ${short(entry.superseded_by)}`,
    entry.deprecated && `Deprecated: ${entry.deprecated}`,
  );
  return text && yellow(text);
}

/** Where a change was made, and its lines. */
function changeText({ path, line, commit, diff }: Partial<Finding>): string {
  const text = lines(path && (diff || commit) && facts(line ? `${path}:${line}` : path, commit), diff);
  return text && indent(text);
}

/** Warns of entries that were not checked, which a filter such as `--stale` misses. */
function uncheckedText({ pending_checks = 0, failed_checks = 0 }): Maybe {
  const count = pending_checks + failed_checks;
  return (
    count &&
    yellow(`Not checked against the code: ${plural(count, "entry", "entries")}; "inkwell check" says why.`)
  );
}

function checkText(result: Output<"check">): string {
  const { stale, code_changed, checked } = result;
  const heading = ({ id, title }: { id: string; title: string }) => `${bold(title)} ${dim(short(id))}`;
  return blocks(
    ...(result.broken_rules ?? []).map((rule) =>
      lines(
        heading(rule),
        yellow(`Broken rule: ${explainBreak(rule)}. Mend the code, or else unpin the rule.`),
        ...[...rule.because, ...rule.changes].map(changeText),
      ),
    ),
    ...stale.map((entry) =>
      entry.source
        ? yellow(
            lines(
              ...entry.because.map((cause) =>
                sourceFindingText(entry.source ?? "", { ref: cause.title, ...cause }, true),
              ),
            ),
          )
        : lines(
            heading(entry),
            ...entry.because.flatMap((cause) => [
              yellow(`Stale: ${explain({ because: [cause] })}`),
              changeText(cause),
            ]),
          ),
    ),
    ...code_changed.map((entry) =>
      entry.source
        ? lines(...entry.changes.map((change) => sourceFindingText(entry.source ?? "", change, false)))
        : lines(
            heading(entry),
            `May be out of date: ${explainChanges(entry.changes.map(({ ref }) => ref))}`,
            ...entry.changes.map(changeText),
          ),
    ),
    [...stale, ...code_changed].some(({ source }) => source) &&
      dim('To dismiss the findings on a source, run "inkwell review <its path> confirm --reason <why>".'),
    ...problemsOf(result).map(({ path, line, message }) =>
      yellow(path ? `${path}${line ? `:${line}` : ""}: ${message}` : message),
    ),
    `${plural(checked, "entry", "entries")}: ${stale.length} stale, ${code_changed.length} with changed code${shortfallOf(result)}.`,
  );
}

const VERDICTS = {
  strong: "",
  weak: "These match only weakly.",
  none: "Nothing stored seems to answer this.",
};

function searchText(result: Output<"search">): string {
  const hits = result.results.map((hit) =>
    lines(
      bold(hit.title),
      facts(
        short(hit.id),
        hit.type,
        hit.project,
        hit.repo && `from ${hit.source_file ?? hit.repo}`,
        hit.section,
        hashTags(hit.tags),
        hit.date,
        `score ${hit.score}`,
      ),
      retired(hit),
      ...(hit.code_changes?.map(changeText) ?? []),
      hit.warning && yellow(hit.warning),
      indent(hit.snippet),
    ),
  );
  const notes = lines(
    result.past ? result.match !== "strong" && "No entry answers this well." : VERDICTS[result.match],
    result.corrected_query && `Searched for: ${result.corrected_query}`,
    result.removed_by_operators &&
      `The query's operators removed ${plural(result.removed_by_operators, "hit")}.`,
    !result.past && result.unmatched_terms && `In no entry: ${result.unmatched_terms.join(", ")}`,
    result.pending_embeddings &&
      `${result.pending_embeddings} entries are not searchable by meaning yet; "inkwell rebuild" does that now.`,
    !result.past &&
      result.pending_past &&
      `${result.pending_past} messages of the past are not fully indexed yet; "inkwell rebuild" does that now.`,
  );
  const past = result.past?.map(({ ref, date, excerpt }) =>
    lines(`${bold("From the past")} ${facts(ref, date, "unchecked")}`, indent(excerpt)),
  );
  return blocks(...hits, ...(past ?? []), notes && yellow(notes), uncheckedText(result));
}

function learnText({ moments, remaining }: Output<"learn">): string {
  if (moments.length === 0) return "Nothing is unread.";
  return blocks(
    ...moments.map(({ ref, date, text }) => lines(facts(ref, date), indent(text))),
    `${remaining} more. To record these as read, and get the next page:\ninkwell learn --done ${moments.map(({ ref }) => ref)}`,
  );
}

type Row = Output<"list">["entries"][number];

function doubtsText(entry: Pick<Row, keyof Marks | "superseded_by" | "deprecated">): string {
  return lines(
    retired(entry),
    ...[...(entry.stale?.because ?? []), ...(entry.code_changes ?? [])].map(changeText),
  );
}

function evidenceText({ evidence, commits_since }: Pick<Row, "evidence" | "commits_since">): string {
  const quotes = evidence?.map(({ file, quote, absent, state, moved_to, why }) =>
    lines(
      facts(absent ? `Absent from ${file}` : file, state.replaceAll("_", " "), moved_to, why),
      quote && indent(quote),
    ),
  );
  return lines(
    quotes && lines(dim("Evidence:"), indent(lines(...quotes))),
    commits_since && lines(dim("Commits since it was confirmed:"), indent(lines(...commits_since))),
  );
}

function recallText(entry: Output<"recall">): string {
  const { relations } = entry;
  const links = (arrow: string, items: typeof relations.out) =>
    items.map(
      ({ type, id, title, hops }) =>
        `${hops > 1 ? "  " : ""}${arrow} ${dim(`${type} ${short(id)}`)} ${title}`,
    );
  const digest = Object.entries(relations.in_digest ?? {});
  return blocks(
    lines(
      bold(entry.title),
      facts(
        entry.id,
        entry.type,
        hashTags(entry.tags),
        entry.resource,
        entry.path,
        `version ${entry.version}`,
      ),
      doubtsText(entry),
      entry.resource_state && yellow(`${entry.resource}: ${entry.resource_state}`),
      entry.warning && yellow(entry.warning),
    ),
    lines(
      ...Object.entries(entry.properties ?? {}).map(
        ([key, value]) => `${dim(`${key}:`)} ${[value].flat().join(", ")}`,
      ),
    ),
    entry.content,
    entry.pasted_data && dim(entry.pasted_data),
    evidenceText(entry),
    entry.cues && dim(lines("Cues:", indent(lines(...entry.cues)))),
    entry.commands && dim(lines("Holds back:", indent(lines(...entry.commands)))),
    entry.applies_to && dim(lines("Applies to:", indent(lines(...entry.applies_to)))),
    entry.next_offset && dim(`More with --offset ${entry.next_offset}`),
    lines(
      ...links("→", relations.out),
      ...links("←", relations.in ?? []),
      ...digest.map(([type, { count, sample }]) => nameList(`${type}: ${count}`, sample)),
    ),
  );
}

function writeText(result: Extract<Output<"review">, { id: string }> & Partial<Output<"remember">>): string {
  return lines(
    `${green(result.action)} ${result.title} ${dim(result.id)}`,
    facts(result.project && `in project ${result.project}`, result.scope, result.stored),
    ...(result.warnings?.map(yellow) ?? []),
    nameList(yellow("Now stale:"), result.now_stale),
    nameList(yellow("May replace:"), result.may_replace),
    result.may_replace &&
      dim(
        `Settle each with "inkwell review <id> replace ${short(result.id)}", or with distinct if both hold.`,
      ),
    nameList("Related:", result.suggested_links),
  );
}

function listText({ entries, count, total, ...rest }: Output<"list">): string {
  const rows = entries.map(({ id, type, date, title, members, superseded_by, ...marks }) => {
    const labels = [...markLabels(marks), ...(superseded_by ? ["superseded"] : [])];
    const size = members ? ` (${plural(members, "member")})` : "";
    return [
      short(id),
      type,
      date,
      title + size + labels.map((label) => (marks.verified ? green : yellow)(` ${label}`)).join(""),
    ];
  });
  const whole = entries.flatMap((entry) =>
    entry.content === undefined
      ? []
      : lines(
          `${bold(entry.title)} ${facts(short(entry.id), entry.date)}`,
          doubtsText(entry),
          entry.content,
          evidenceText(entry),
        ),
  );
  return lines(
    whole.length > 0 ? blocks(...whole) : table(rows),
    count < total ? dim(`${count} of ${total}; see --offset and --limit`) : !count && "No entries.",
    uncheckedText(rest),
  );
}

function historyText(result: Output<"history">): string {
  if ("content" in result)
    return blocks(
      lines(bold(result.title), facts(result.version, result.date, result.action)),
      result.content,
    );
  if (!("versions" in result)) return writeText(result);
  const rows = result.versions.map((row) => [
    row.date.slice(0, 19),
    short(row.id),
    row.version,
    row.missing ? `${row.action} (no copy)` : row.action,
    lines(row.title) + (row.source || row.reason ? ` · ${facts(row.source, row.reason)}` : ""),
  ]);
  return table(rows) || "No changes yet.";
}

function doctorText({ checks, ...rest }: Output<"doctor">): string {
  const found = Object.entries(checks).filter(([, { count }]) => count > 0);
  const repositories = Object.values(rest.sync ?? {});
  const isSound =
    found.length === 0 &&
    !uncheckedText(rest) &&
    !rest.stats.model_error &&
    !repositories.some(({ problems }) => problems?.length);
  const reports = found.map(([kind, { count, details = [], remedy = "", next_offset }]) =>
    lines(
      yellow(`${kind}: ${count}`),
      indent(
        lines(
          ...details,
          next_offset
            ? `More with --offset ${next_offset}`
            : found.length > 1 && count > details.length && `More with --kind ${kind}`,
          dim(remedy),
        ),
      ),
    ),
  );
  return blocks(...reports, isSound && green("No problems found."), uncheckedText(rest), fieldsText(rest));
}

export function fieldsText(result: object): string {
  const rows = Object.entries(result).map(([key, value]) => {
    const name = key.replaceAll("_", " ");
    if (typeof value !== "object" || value === null) return `${name}: ${value}`;
    const items = Array.isArray(value)
      ? value.map((item) => (typeof item === "object" ? Object.values(item).join("  ") : item))
      : undefined;
    const body = items ? items.join("\n") : fieldsText(value);
    return body ? `${name}:\n${indent(body)}` : `${name}: none`;
  });
  return rows.join("\n");
}

const RENDERERS: { [Name in OperationName]?: (result: Output<Name>) => string } = {
  search: searchText,
  learn: learnText,
  recall: recallText,
  remember: writeText,
  edit: writeText,
  share: writeText,
  pin: writeText,
  unpin: writeText,
  rules: ({ rules }) =>
    blocks(
      ...rules.map(({ id, title, pinned, commands, applies_to }) =>
        lines(
          bold(title),
          facts(short(id), pinned && "pinned"),
          commands && `Holds back: ${commands.join(", ")}`,
          applies_to && `Applies to: ${applies_to.join(", ")}`,
        ),
      ),
    ) || "No rules act here.",
  recover: ({ recovered, discarded }) =>
    lines(
      ...recovered.map(({ title, stored }) => `${green("recovered")} ${title} ${dim(stored)}`),
      nameList("Discarded; history still has the text:", discarded),
    ) || "Nothing was lost.",
  review: (result) =>
    "reviewed" in result
      ? lines(
          ...result.reviewed.map(writeText),
          ...(result.failed?.map(({ entry_id, error }) => yellow(`${entry_id}: ${error}`)) ?? []),
        )
      : writeText(result),
  list: listText,
  history: historyText,
  doctor: doctorText,
  check: checkText,
  brief: ({ text, pending_checks }) =>
    pending_checks
      ? `${text}\n\nNot yet checked against the code: ${pending_checks}. "inkwell check" waits for all.`
      : text,
  tags: (result) => table(result.tags.map(({ tag, count }) => [String(count), tag])) || "No tags.",
  forget: ({ id, warning, incoming, now_stale }) =>
    lines(
      `${green("forgotten")} ${id}`,
      warning && yellow(warning),
      nameList("Linked from:", incoming),
      nameList(yellow("Now stale:"), now_stale),
    ),
};

/** Formats an operation's result for the terminal. */
export function readable(operation: string, result: object): string {
  const { warning, ...rest } = result as { warning?: string };
  const render = RENDERERS[operation as OperationName] ?? fieldsText;
  // These two show the warning in a place of their own.
  if (operation === "recall" || operation === "forget") return render(result as never);
  return blocks(render(rest as never), warning && yellow(warning));
}
