import { mergeText } from "../../entry/merge/text.ts";
import type { Inspected } from "../api.ts";
import { Diff } from "../parts/diff.tsx";
import { useApp } from "../shell/context.ts";
import { changedFields, type Draft, type Fields, fieldsOf, rebased } from "./draft.ts";

const COMPARED = [
  "title",
  "type",
  "project",
  "tags",
  "resource",
  "cues",
  "commands",
  "applies_to",
  "evidence",
] as const;

/** Shown when the entry changed while it was being edited: both diffs, and ways to resolve them. */
export function Clash({
  draft,
  entry,
  onResolve,
}: {
  draft: Draft;
  entry: Inspected;
  onResolve(draft: Draft): void;
}) {
  const { base, fields: mine } = draft;
  const theirs = fieldsOf(entry);
  const both = mergeText(base.content, mine.content, theirs.content, true);
  const { projects } = useApp().overview;
  const differing = COMPARED.filter((name) => mine[name] !== base[name] || theirs[name] !== base[name]);
  const shown = (value = "") => projects.find(({ id }) => id === value)?.title ?? value;
  const asText = (fields: Fields) =>
    [...differing.map((name) => `${name}: ${shown(fields[name])}`), fields.content].join("\n");
  const take = (content: string) => () => onResolve(rebased(draft, entry, content));
  const takeTheirs = () => {
    const theirChanges = changedFields({ base, fields: theirs });
    onResolve(rebased({ ...draft, fields: { ...mine, ...theirChanges } }, entry, theirs.content));
  };
  return (
    <section class="banner warn clash" aria-label="Changed meanwhile">
      <p role="alert">
        <strong>This entry was changed while you were editing it.</strong> Choose what to go on with; nothing
        is written until you save.
        {both.clashed &&
          " You both changed some of the same lines: merging puts yours under theirs, so check the result."}
      </p>
      <div class="sides">
        <section aria-label="Their change">
          <h2 class="label">Their change</h2>
          <Diff before={asText(base)} after={asText(theirs)} />
        </section>
        <section aria-label="Your change">
          <h2 class="label">Your change</h2>
          <Diff before={asText(base)} after={asText(mine)} />
        </section>
      </div>
      <div class="actions">
        <button type="button" class="primary" onClick={take(both.value)}>
          Merge both
        </button>
        <button type="button" onClick={take(mine.content)}>
          Keep mine
        </button>
        <button type="button" onClick={takeTheirs} title="Ctrl+Z in the editor brings yours back">
          Take theirs
        </button>
      </div>
    </section>
  );
}
