import { LIMITS } from "../../base/limits.ts";
import type { Evidence } from "../../entry/evidence.ts";
import { quotesAsField, quotesIn } from "./draft.ts";

export function QuoteInputs({ value, onChange }: { value?: string; onChange(value: string): void }) {
  const quotes = quotesIn(value);
  const set = (all: Evidence[]) => onChange(quotesAsField(all));
  return (
    <>
      {quotes.map((item, i) => {
        const change = (part: Partial<Evidence>) => set(quotes.with(i, { ...item, ...part }));
        return (
          <fieldset key={i} class="fields" aria-label={`Quote ${i + 1}`}>
            <label class="grows">
              File
              <input
                placeholder="From the top of the repository"
                spellcheck={false}
                value={item.file}
                onInput={({ currentTarget }) => change({ file: currentTarget.value })}
              />
            </label>
            <label>
              Holds while the file
              <select
                value={item.absent ? "lacks" : "has"}
                onChange={({ currentTarget }) => change({ absent: currentTarget.value === "lacks" })}
              >
                <option value="has">has</option>
                <option value="lacks">lacks</option>
              </select>
            </label>
            <label class="code">
              This code
              <textarea
                rows={Math.min(6, item.quote.split("\n").length)}
                spellcheck={false}
                value={item.quote}
                onInput={({ currentTarget }) => change({ quote: currentTarget.value })}
              />
            </label>
            <button type="button" onClick={() => set(quotes.toSpliced(i, 1))}>
              Remove
            </button>
          </fieldset>
        );
      })}
      {quotes.length < LIMITS.quotes && (
        <button type="button" onClick={() => set([...quotes, { file: "", quote: "" }])}>
          Add a quote
        </button>
      )}
    </>
  );
}
