// Search and the prompt hook's `relevant` on stores and prompts that are not in English.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { uuidFrom } from "../src/base/hash.ts";
import { BINARY } from "../tests/harness/server.ts";
import { NOTES, SMALL_TALK } from "./models/prompts.ts";
import { type RetrievalSet, readSet } from "./quality-sets.ts";
import { notesOf, writeNotes } from "./support/corpus.ts";
import { HttpServer } from "./support/http-server.ts";
import { printTable, scratchFolder } from "./support/measure.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "10" }, small: { type: "boolean" } },
});
const [data = "", ...models] = positionals;
if (!models.length)
  throw new Error(
    "Usage: bun bench/model-languages.ts [--every <n>] [--small] <retrieval sets> <bundled | model>...",
  );

/** For each language of a store, those that it is asked in. */
const ASKED_IN = { de: ["de"], ru: ["ru"], zh: ["zh"], en: ["de", "zh"] };

function xquad(language: string): RetrievalSet {
  const set = readSet(join(data, `xquad-${language}`));
  return { ...set, questions: set.questions.filter((_, i) => i % Number(values.every) === 0) };
}

function small(language: string): RetrievalSet {
  const notes = NOTES[language] ?? [];
  return {
    name: "small",
    corpus: notes.map(([title, text], i) => ({ _id: `${i}`, title, text })),
    questions: notes.map(([, , text], i) => ({ _id: `${i}`, text, grades: new Map([[`${i}`, 1]]) })),
  };
}

async function ask(url: string, operation: string, args: object): Promise<string[]> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${url}/api/${operation}`, {
    method: "POST",
    headers,
    body: JSON.stringify(args),
  });
  if (!response.ok) throw new Error(await response.text());
  const { notes, results = notes } = (await response.json()) as Record<string, { id: string }[]>;
  return (results ?? []).map(({ id }) => id);
}

async function measure(url: string, { questions }: RetrievalSet, talk: string[]): Promise<string[]> {
  let [gain, right, wrong, spoke] = [0, 0, 0, 0];
  for (const { text, grades } of questions) {
    const answer = uuidFrom([...grades.keys()][0] ?? "");
    const rank = (await ask(url, "search", { query: text })).indexOf(answer);
    if (rank >= 0) gain += 1 / Math.log2(rank + 2);
    const given = await ask(url, "relevant", { prompt: text });
    if (given.includes(answer)) right++;
    else if (given.length) wrong++;
  }
  for (const prompt of talk) if ((await ask(url, "relevant", { prompt })).length) spoke++;
  const { length } = questions;
  return [
    (gain / length).toFixed(3),
    `${right}/${length}`,
    `${wrong}/${length}`,
    talk.length ? `${spoke}/${talk.length}` : "",
  ];
}

const rows: string[][] = [];
for (const model of models)
  for (const setIn of values.small ? [small] : [small, xquad])
    for (const [stored, askedIn] of Object.entries(ASKED_IN)) {
      const [folder, notes] = [scratchFolder(), notesOf(setIn(stored))];
      if (notes.length === 0) continue;
      writeNotes(join(folder, "entries"), notes);
      execFileSync(BINARY, ["model", model, "--data-path", folder], { cwd: folder });
      const server = await HttpServer.inkwell(folder, {}, "--no-auth");
      for (const asked of askedIn)
        rows.push([
          model,
          setIn.name,
          stored,
          asked,
          ...(await measure(server.url, setIn(asked), SMALL_TALK[asked] ?? [])),
        ]);
      await server.close();
    }
printTable(
  [
    "model",
    "store",
    "notes in",
    "asked in",
    "nDCG@10",
    "right note",
    "only wrong ones",
    "spoke on small talk",
  ],
  rows,
);
