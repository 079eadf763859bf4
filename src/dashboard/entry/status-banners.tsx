import { markLines } from "../../knowledge/doubts/wording.ts";
import type { Inspected } from "../api.ts";
import { Action, review, settlePair } from "../parts/actions.tsx";
import { Causes } from "../parts/causes.tsx";
import { StillTrue } from "../parts/still-true.tsx";
import { entryPath } from "../paths.ts";

interface Props {
  entry: Inspected;
  /** The page shows the quotes itself, so a banner only names the broken ones. */
  showsEvidence?: boolean;
}

/** Banners for an entry that has a warning, or is superseded, deprecated or in doubt. */
export function StatusBanners({ entry, showsEvidence }: Props) {
  const [current] = entry.chain;
  // These marks have banners with buttons; any other gets its sentence.
  const { newer, stale, code_changed: _, pinned, verified, ...others } = entry;
  const isShown = (ref: string) => showsEvidence && entry.evidence?.some((quote) => quote.ref === ref);
  const changes = entry.code_changes?.map((change) => (isShown(change.ref) ? { ref: change.ref } : change));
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
      {entry.broken_rule && (
        <section class="banner bad" aria-label="How the code breaks it">
          <div>
            <strong>The code breaks this rule.</strong> Mend the code. If the rule has changed, edit or unpin
            it.
            <Causes causes={stale?.because} changes={changes} />
          </div>
        </section>
      )}
      {!entry.broken_rule && (stale || changes) && (
        <section class="banner warn" aria-label="Why it is stale">
          <div>
            <strong>This may be out of date.</strong>
            <Causes causes={stale?.because} changes={changes} />
          </div>
          <StillTrue entry={entry} causes={stale?.because} />
        </section>
      )}
      {entry.has_pin && !entry.broken_rule && (
        <p class="banner">
          <span>
            <strong>Pinned.</strong>{" "}
            {pinned
              ? "It is in every brief, and agents cannot change it."
              : "The pin acts only while the entry is current, and once you have run “inkwell trust” in this clone."}
          </span>
        </p>
      )}
      {verified && (
        <p class="banner good">
          <span>
            <strong>Verified.</strong> The lines that it quotes are unchanged.
          </span>
        </p>
      )}
      {markLines(others, ({ title }) => title).map((line) => (
        <p key={line} class="banner">
          {line}.
        </p>
      ))}
    </>
  );
}
