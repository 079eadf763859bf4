import type { Listing } from "../api.ts";
import { day } from "../format.ts";
import { TypeLabel } from "../parts/labels.tsx";
import { entryPath } from "../paths.ts";
import { excerpt, Marked } from "./marks.tsx";

const SHOWN_TAGS = 3;
const LOOKS: Record<string, string> = {
  verified: "good",
  stale: "warn",
  "code changed": "warn",
  "broken rule": "bad",
};

export function Rows({ rows, matcher }: { rows: Listing["rows"]; matcher?: RegExp }) {
  return (
    <ul class="rows" aria-label="Entries">
      {rows.map((row) => (
        <li key={row.id}>
          <a href={entryPath(row.id)} data-row>
            <TypeLabel type={row.type} />
            <span class="title">
              <span>
                <Marked text={row.title} matcher={matcher} />
              </span>
              {row.marks.map((mark) => (
                <span key={mark} class={`pill ${LOOKS[mark] ?? ""}`}>
                  {mark}
                </span>
              ))}
              {row.isSuperseded && <span class="pill">superseded</span>}
              {row.isDeprecated && <span class="pill">deprecated</span>}
            </span>
            <span class="tags">
              <Marked
                text={row.tags
                  .slice(0, SHOWN_TAGS)
                  .map((tag) => `#${tag}`)
                  .join(" ")}
                matcher={matcher}
              />
            </span>
            <span class="project">{row.project}</span>
            <span class="date">{day(row.date)}</span>
            {row.snippet && (
              <span class="snippet">
                <Marked text={excerpt(row.snippet, row.title, matcher)} matcher={matcher} />
              </span>
            )}
          </a>
        </li>
      ))}
    </ul>
  );
}
