// The entries that are worth an agent's attention although it did not ask: those on a prompt, or on a file.
import { sparse } from "../../base/sparse.ts";
import { countTokens } from "../../base/tokens.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import type { Choosing } from "./choice.ts";
import { filterWithMarks } from "./filters.ts";
import { asNotes, textToShow } from "./notes.ts";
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
  const given: Entry[] = [];
  let left = request.max_tokens;
  for (const entry of entries) {
    const group = [entry, ...newerOf(entry)].filter((one) => !given.includes(one));
    const size = group.reduce(
      (sum, one) => sum + HEADING_TOKENS + countTokens(textToShow(one, ranking).text),
      0,
    );
    if (size > left && given.length > 0) continue;
    left -= size;
    given.push(...group);
  }
  const notes = await asNotes(knowledge, given, caller, ranking);
  return { notes, ...sparse({ task: task && taskText(task), covered: isCovered }) };
}
