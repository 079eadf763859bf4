import { invalid } from "../../base/errors.ts";
import { append, deleteSection, replaceSection, replaceText } from "../../entry/edits.ts";
import { normaliseContent } from "../../entry/regions.ts";
import { lossWarnings, withPastedData, withWholeIds } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import { amend, entryToChange, resultOf } from "./amend.ts";
import { refuseOversized } from "./guards.ts";

export const EDIT_ACTIONS = ["append", "replace_section", "delete_section", "replace_text"] as const;

export interface EditRequest {
  entry_id: string;
  action: (typeof EDIT_ACTIONS)[number];
  content?: string;
  section?: string;
  find?: string;
  reason?: string;
  expected_version?: string;
}

export async function edit(knowledge: Knowledge, request: EditRequest, caller: Caller) {
  refuseOversized(request);
  await knowledge.refresh();
  const [content, find] = [request.content, request.find].map(
    (text) => text && withPastedData(knowledge.catalog, text),
  );
  const apply = editorFor({ ...request, content, find });
  const recorder = await knowledge.checkouts.checkerFor(caller)?.recorder();
  return knowledge.write(async (transaction) => {
    const writing = { knowledge, transaction, caller, recorder, reason: request.reason };
    const old = entryToChange(writing, request.entry_id, request.expected_version);
    // Pinning the old title in frontmatter would let a `remember` of that title overwrite a hand-written file.
    const amendment = {
      fields: {},
      body: withWholeIds(knowledge.catalog, normaliseContent(apply(old.body))),
      titleFollows: true,
    };
    transaction.warnings.push(...lossWarnings(old, amendment.body));
    return resultOf(writing, await amend(writing, old, amendment));
  });
}

function editorFor(request: EditRequest): (body: string) => string {
  const needed = (name: "content" | "section" | "find", mayBeEmpty = false) => {
    const value = request[name];
    if (value || (mayBeEmpty && value === "")) return normaliseContent(value);
    throw invalid(`${request.action} needs ${name}; add it.`);
  };
  switch (request.action) {
    case "append": {
      const content = needed("content");
      return (body) => append(body, content, request.section);
    }
    case "replace_section": {
      const [section, content] = [needed("section"), needed("content", true)];
      return (body) => replaceSection(body, section, content);
    }
    case "delete_section": {
      const section = needed("section");
      return (body) => deleteSection(body, section);
    }
    case "replace_text": {
      const [find, content] = [needed("find"), needed("content", true)];
      return (body) => replaceText(body, find, content, request.section);
    }
  }
}
