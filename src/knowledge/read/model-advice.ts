import { DAY_MS } from "../../base/time.ts";
import { mostlyNotEnglish } from "../../embed/language.ts";
import type { Knowledge } from "../knowledge.ts";

const SEARCHES = { days: 30, least: 10 };

/** What the user should do about the model, if anything. It does not load the model. */
export async function modelAdviceOf(knowledge: Knowledge): Promise<string | undefined> {
  const { embedder, modelAdvice } = knowledge.options;
  const mismatch = modelAdvice.mismatch();
  if (mismatch) return mismatch;
  await knowledge.refresh();
  const foreign = embedder?.multilingual === false && (await whatIsNotEnglish(knowledge));
  if (!foreign) return undefined;
  return `Most ${foreign} are not in English, and this model knows only English; to search by meaning in any language, ${modelAdvice.multilingual}.`;
}

async function whatIsNotEnglish({ catalog, usage }: Knowledge): Promise<string | undefined> {
  if (mostlyNotEnglish([...catalog.all()])) return "entries";
  const searches = (await usage.since(Date.now() - SEARCHES.days * DAY_MS)).flatMap(({ kind, query }) =>
    kind === "search" && query ? { title: query, body: "" } : [],
  );
  return searches.length >= SEARCHES.least && mostlyNotEnglish(searches) ? "searches" : undefined;
}
