// The entries that are worth an agent's attention although it did not ask: those on a prompt, or on a file.
import { sparse } from "../../base/sparse.ts";
import { isoDay } from "../../base/time.ts";
import { countTokens } from "../../base/tokens.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";
import type { Ranking } from "../../search/request.ts";
import { snippetsFor } from "../../search/snippets.ts";
import { unusualShortId } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, hubsOf } from "../projects/index.ts";
import type { Choosing } from "./choice.ts";
import { filterWithMarks } from "./filters.ts";
import { originOf } from "./origin.ts";
import { chooseForFile } from "./relevant-to-file.ts";
import { chooseForPrompt } from "./relevant-to-prompt.ts";
import { parseTask, taskText } from "./task.ts";

export interface RelevantRequest {
  prompt?: string;
  resource?: string;
  names?: string[];
  only_named?: boolean;
  task?: string;
  shown?: string[];
  only_close?: boolean;
  tags?: string[];
  max_tokens: number;
}

/** A longer entry gives only its passage that bears. */
const WHOLE_TOKENS = 700;
const HEADING_TOKENS = 30;

/** As many as fit `max_tokens`. None is cut short to make room for another. */
export async function relevantEntries(knowledge: Knowledge, request: RelevantRequest, caller: Caller) {
  await knowledge.refresh();
  const { catalog } = knowledge;
  const { prompt = "", resource, tags } = request;
  const filter = await filterWithMarks(knowledge, { tags }, { ...caller, staysInProject: true });
  const shown = new Set(request.shown);
  const choosing: Choosing = {
    knowledge,
    // The brief has covered the projects.
    accepts: (entry) => !catalog.isHub(entry) && filter.accepts(entry),
    isNew: ({ id }) => !shown.has(id),
    task: parseTask(request.task),
    onlyClose: Boolean(request.only_close),
  };
  const { entries, ranking, task, isCovered } = resource
    ? chooseForFile({ ...request, resource }, choosing, caller)
    : await chooseForPrompt(prompt, choosing);

  // An entry never comes without the newer one that may replace it.
  const pairs = await knowledge.doubts.withoutCode(caller).marksOf(entries);
  const newerOf = (entry: Entry) =>
    [catalog.get(pairs.get(entry)?.newer?.id) ?? []].flat().filter(choosing.accepts).filter(choosing.isNew);
  const texts = new Map<Entry, { text: string; complete: boolean }>();
  let left = request.max_tokens;
  for (const entry of entries) {
    const group = [entry, ...newerOf(entry)].filter((one) => !texts.has(one));
    const own = group.map((one) => [one, textOf(one, ranking)] as const);
    const size = own.reduce((sum, [, { text }]) => sum + HEADING_TOKENS + countTokens(text), 0);
    if (size > left && texts.size > 0) continue;
    left -= size;
    for (const [one, text] of own) texts.set(one, text);
  }

  const given = [...texts.keys()];
  const marks = given.length ? await (await knowledge.doubts.about(given, caller)).marksOf(given) : undefined;
  const notes = [...texts].map(([entry, text]) => ({
    id: entry.id,
    title: entry.title,
    ...text,
    ...sparse({
      ...originOf(knowledge, entry),
      short_id: unusualShortId(catalog, entry),
      project: hubsOf(catalog, entry)[0]?.title,
      date: isoDay(dateOf(entry)),
      ...marks?.get(entry),
    }),
  }));
  return { notes, ...sparse({ task: task && taskText(task), covered: isCovered }) };
}

function textOf(entry: Entry, ranking: Ranking) {
  const body = bodyOf(entry);
  if (countTokens(body) <= WHOLE_TOKENS) return { text: body, complete: true };
  return { text: snippetsFor([entry], ranking, WHOLE_TOKENS)[0]?.text ?? "", complete: false };
}
