import type { Finding } from "../code/checker.ts";
import { explain, explainBreak, explainChanges } from "../knowledge/doubts/index.ts";
import type { Output } from "../operations/index.ts";
import { problemsOf, shortfallOf } from "./check-problems.ts";
import { type SourceFinding, sourceFindingText } from "./source-findings.ts";
import { printable } from "./terminal.ts";

/** The result of `check` as GitHub Actions workflow commands, which show up on the lines of a pull request. */
export function annotationsOf(result: Output<"check">): string {
  const { stale, code_changed, checked, warning } = result;
  return [
    ...(result.broken_rules ?? []).map((rule) =>
      command(
        "error",
        `Broken rule: ${rule.title}`,
        `${explainBreak(rule)}. Mend the code, or else unpin ${rule.id}.`,
        rule.changes[0] ?? rule.because[0] ?? {},
      ),
    ),
    ...stale.flatMap(({ id, title, source, because }) =>
      because.map((cause) =>
        source
          ? inSource("error", source, { ref: cause.title, ...cause })
          : command(
              "error",
              `Stale note: ${title}`,
              `${explain({ because: [cause] })}. Correct or review ${id}.`,
              cause,
            ),
      ),
    ),
    ...code_changed.flatMap(({ id, title, source, changes }) =>
      changes.map((change) =>
        source
          ? inSource("notice", source, change)
          : command(
              "notice",
              `Note to check: ${title}`,
              `Since ${id} was written, ${explainChanges([change.ref])}.`,
              change,
            ),
      ),
    ),
    ...problemsOf(result).map(({ heading, message, ...place }) => command("error", heading, message, place)),
    ...(warning ? [command("warning", "Inkwell", warning, {})] : []),
    `${stale.length} of ${checked} stale${shortfallOf(result)}.`,
  ].join("\n");
}

function inSource(level: "error" | "notice", source: string, finding: SourceFinding): string {
  return command(level, "Out of date", sourceFindingText(source, finding, level === "error"), {
    path: source,
    line: finding.source_line,
  });
}

function command(level: string, title: string, message: string, { path, line }: Partial<Finding>): string {
  const properties = Object.entries({ file: path, line, title }).flatMap(([name, value]) =>
    value ? `${name}=${escaped(String(value), /[%\r\n:,]/g)}` : [],
  );
  return `::${level} ${properties.join(",")}::${escaped(message, /[%\r\n]/g)}`;
}

/** `special` is all that GitHub decodes. Other control characters are replaced, as in a terminal. */
const escaped = (text: string, special: RegExp) => printable(text.replace(special, encodeURIComponent));
