import type { EvidenceState } from "../../code/checker.ts";
import type { Inspected } from "../api.ts";

type Quote = NonNullable<Inspected["evidence"]>[number];

const STATES: Record<EvidenceState, [words: string, look?: "good" | "warn"]> = {
  holds: ["holds", "good"],
  changed: ["no longer holds", "warn"],
  moved: ["moved"],
  ambiguous: ["in fewer places than before"],
  excused: ["gone, and confirmed all the same"],
  not_in_checkout: ["on another branch"],
  not_read: ["never read"],
  unchecked: ["not checked"],
};

function Code({ label, text }: { label: string; text: string }) {
  return (
    <div>
      <p class="dim small">{label}</p>
      <pre>
        <code>{text}</code>
      </pre>
    </div>
  );
}

function Now({ quote: { file, present } }: { quote: Quote }) {
  const { path, line, now, isFileGone } = present;
  if (now) return <Code label={`Now, at ${path === file ? "line " : `${path}:`}${line}`} text={now} />;
  return (
    <div>
      <p class="dim small">Now</p>
      <p>{isFileGone ? "The file is gone." : "Nothing like it is left in the file."}</p>
    </div>
  );
}

/** Each quote, and beside a broken one what stands there now. */
export function Evidence({ entry: { evidence, code_changes } }: { entry: Inspected }) {
  if (!evidence?.length) return null;
  return (
    <section aria-label="Evidence">
      <h2 class="label">Evidence</h2>
      <ul>
        {evidence.map((item) => {
          const { ref, file, quote, absent, state, moved_to, why } = item;
          const [words, look = ""] = STATES[state];
          const commit = code_changes?.find((change) => change.ref === ref)?.commit;
          return (
            <li key={ref} class="card quote">
              <header>
                <code>{file}</code>
                {commit && <span class="dim small">{commit}</span>}
                <span class={`pill ${look}`}>
                  {words}
                  {moved_to && ` to ${moved_to}`}
                </span>
              </header>
              <div class="sides">
                {quote ? (
                  <Code label={absent ? "Must not be in the file" : "Quoted"} text={quote} />
                ) : (
                  <p>Not shown: {why}.</p>
                )}
                {state === "changed" && <Now quote={item} />}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
