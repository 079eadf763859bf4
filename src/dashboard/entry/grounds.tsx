import type { Inspected } from "../api.ts";
import { PastItem, useRefs } from "../parts/past.tsx";
import { Evidence } from "./evidence.tsx";

function Lines({ title, lines }: { title: string; lines?: string[] }) {
  if (!lines?.length) return null;
  return (
    <section aria-label={title}>
      <h2 class="label">{title}</h2>
      <ul>
        {lines.map((line) => (
          <li key={line}>
            <code>{line}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** What the entry rests on, and when it reaches an agent unasked. */
export function Grounds({ entry }: { entry: Inspected }) {
  const refs = useRefs(entry.source);
  return (
    <div class="grounds">
      <Evidence entry={entry} />
      <Lines title="Commits to its code since it was confirmed" lines={entry.commits_since} />
      <Lines title="Holds back these commands" lines={entry.commands} />
      <Lines title="Applies to these files" lines={entry.applies_to} />
      {refs.length > 0 && (
        <section aria-label="Learned from">
          <h2 class="label">Learned from</h2>
          {refs.map((ref) => (
            <PastItem key={ref} at={ref} />
          ))}
        </section>
      )}
    </div>
  );
}
