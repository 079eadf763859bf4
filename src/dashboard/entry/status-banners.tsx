import { markLines } from "../../knowledge/doubts/wording.ts";
import type { Inspected } from "../api.ts";
import { Action, review, settlePair } from "../parts/actions.tsx";
import { Causes } from "../parts/causes.tsx";
import { StillTrue } from "../parts/still-true.tsx";
import { entryPath } from "../paths.ts";

/** Banners for an entry that has a warning, or is superseded, deprecated or in doubt. */
export function StatusBanners({ entry }: { entry: Inspected }) {
  const [current] = entry.chain;
  // These marks have banners with buttons; any other gets its sentence.
  const { newer, stale, code_changed: _, ...others } = entry;
  return (
    <>
      {entry.warning && <p class="banner bad">{entry.warning}</p>}
      {entry.superseded_by && current && (
        <div class="banner">
          <p>
            <strong>Superseded.</strong> What holds now is <a href={entryPath(current.id)}>{current.title}</a>
            .
          </p>
        </div>
      )}
      {newer && (
        <div class="banner">
          <p>
            <strong>A newer entry may replace this one:</strong>{" "}
            <a href={entryPath(newer.id)}>{newer.title}</a>
          </p>
          {!entry.source_file && <Action does={() => settlePair(entry, "replace", newer)}>It does</Action>}
          <Action does={() => settlePair(entry, "distinct", newer)}>Both hold</Action>
        </div>
      )}
      {entry.deprecated && (
        <div class="banner">
          <p>
            <strong>Deprecated.</strong> {entry.deprecated}
          </p>
          {!entry.superseded_by && !entry.source_file && (
            <Action does={() => review(entry, "confirm")}>Reinstate</Action>
          )}
        </div>
      )}
      {(stale || entry.code_changes) && (
        <section class="banner warn" aria-label="Why it is stale">
          <div>
            <strong>This may be out of date.</strong>
            <Causes causes={stale?.because} changes={entry.code_changes} />
          </div>
          <StillTrue entry={entry} causes={stale?.because} />
        </section>
      )}
      {markLines(others, ({ title }) => title).map((line) => (
        <p key={line} class="banner">
          {line}.
        </p>
      ))}
    </>
  );
}
