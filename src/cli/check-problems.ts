import { plural } from "../base/text.ts";
import { REMEDIES } from "../code/unchecked.ts";
import { explainUnchecked } from "../knowledge/doubts/index.ts";
import type { Output } from "../operations/index.ts";

/** Something other than a stale entry that makes `check` fail. */
export interface Problem {
  heading: string;
  message: string;
  path?: string;
  line?: number;
}

const MOST_NAMED = 10;

export function problemsOf(result: Output<"check">): Problem[] {
  const { damaged = [], private: exposed = [], unchecked = [], unread = [] } = result;
  const byCause = Map.groupBy(unchecked, ({ reason, detail }) => detail ?? REMEDIES[reason] ?? "");
  return [
    ...damaged.map(({ message, ...place }) => ({
      heading: "Damaged note",
      message: `${message}; mend it in an editor.`,
      ...place,
    })),
    ...exposed.map(({ id, path }) => ({
      heading: "Private note",
      message: `it is private, but in the repository; move it to your own store${id ? ` with "inkwell remember --entry-id ${id} --private"` : ""}.`,
      path,
    })),
    ...[...byCause].map(([cause, entries]) => {
      const lines = entries
        .slice(0, MOST_NAMED)
        .map(
          ({ title, source, reason, refs }) =>
            `Not checked: ${source ?? title}, as ${explainUnchecked(reason, refs)}`,
        );
      const more = entries.length > MOST_NAMED ? `and ${entries.length - MOST_NAMED} more` : "";
      return { heading: "Not checked", message: [...lines, more, cause].filter(Boolean).join("\n") };
    }),
    ...unread.map(({ message }) => ({ heading: "Not read", message })),
  ];
}

/** The end of a check's summary line, with broken rules and what was not checked. */
export function shortfallOf({ broken_rules = [], unchecked = [], unread = [] }: Output<"check">): string {
  const count = unchecked.length ? `, ${unchecked.length} not checked` : "";
  const rules = broken_rules.length ? `, ${plural(broken_rules.length, "broken rule")}` : "";
  return rules + count + (unread.length ? "; the check is incomplete" : "");
}
