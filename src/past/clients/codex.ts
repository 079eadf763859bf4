import { basename, join } from "node:path";
import { codexFolder } from "../../base/client-folders.ts";
import { listFolder } from "../../base/files.ts";
import { isUuid } from "../../base/hash.ts";
import { isObject } from "../../base/json.ts";
import type { Repository } from "../repository.ts";
import type { Client, Message } from "./client.ts";
import { firstRecordTest, jsonLinesTranscript, type Parser } from "./json-lines.ts";
import {
  answerTo,
  type JsonRecord,
  listIn,
  objectIn,
  paragraphs,
  proseIn,
  recordIn,
  textIn,
  timeIn,
} from "./records.ts";

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;
/** The kinds of record that hold nobody's words, or repeat them. */
const BOOKKEEPING = new Set(
  "compacted world_state token_usage_record inter_agent_communication inter_agent_communication_metadata".split(
    " ",
  ),
);
/** The editor and the app put open files and selections before the prompt. */
const EDITOR_CONTEXT = /^\s*[#<][\s\S]*?^## My request(?: for Codex)?:\s*/my;

export const codex: Client = {
  name: "codex",
  finder(repository) {
    const isWanted = firstRecordTest(({ type, payload }) => {
      const meta = objectIn(payload);
      const remote = textIn(objectIn(meta.git).repository_url) || undefined;
      return type === "session_meta" && isWithPerson(meta) && repository.has(textIn(meta.cwd), remote);
    });
    return () => {
      const home = codexFolder();
      return ["sessions", "archived_sessions"]
        .flatMap((folder) => rolloutsIn(join(home, folder)))
        .filter(isWanted)
        .flatMap((path) => jsonLinesTranscript(path, () => parser(repository)));
    };
  },
};

function rolloutsIn(folder: string): string[] {
  const items = listFolder(folder);
  const names = new Set(items.map(({ name }) => name));
  return items.flatMap((item) => {
    if (item.isDirectory()) return rolloutsIn(join(folder, item.name));
    const hasPlainTwin = item.name.endsWith(".zst") && names.has(basename(item.name, ".zst"));
    return ROLLOUT.test(item.name) && !hasPlainTwin ? join(folder, item.name) : [];
  });
}

function isWithPerson({ source, thread_source }: JsonRecord): boolean {
  return (
    !(isObject(source) && ("subagent" in source || "internal" in source)) && thread_source !== "subagent"
  );
}

function parser(repository: Repository): Parser {
  const messages: Message[] = [];
  /** Where in `messages` each prompt is, or would be. */
  const prompts: number[] = [];
  /** The agent's questions, by the id of their call. */
  const asked = new Map<unknown, JsonRecord[]>();
  let session: string | undefined;
  let isOurs = true;
  let turn = { id: "", count: 0 };

  const add = (by: Message["by"], text: string, time?: number) => {
    // A fork's copies get new times, but keep their turn's id.
    const id = isUuid(turn.id) ? `${turn.id} ${turn.count++}` : undefined;
    if (isOurs && text.trim()) messages.push({ by, text, time, id });
  };

  const takeEvent = (event: JsonRecord, time?: number) => {
    const item = event.type === "item_completed" ? objectIn(event.item) : {};
    const text = textIn(event.message) || proseIn(item.content);
    if (event.type === "task_started") turn = { id: textIn(event.turn_id), count: 0 };
    else if (event.type === "agent_message" || item.type === "AgentMessage") add("agent", text, time);
    else if (item.type === "Plan") add("agent", textIn(item.text), time);
    else if (event.type === "user_message" || item.type === "UserMessage") {
      prompts.push(messages.length);
      add("person", text.replace(EDITOR_CONTEXT, ""), time);
    } else if (
      event.type === "thread_rolled_back" &&
      typeof event.num_turns === "number" &&
      event.num_turns > 0
    )
      messages.splice(prompts.splice(-event.num_turns)[0] ?? messages.length);
  };

  /** Of these only the answers count, since each message is an event too. */
  const takeResponseItem = ({ type, name, call_id, ...item }: JsonRecord, time?: number) => {
    if (type === "function_call" && name === "request_user_input")
      asked.set(call_id, listIn(recordIn(item.arguments)?.questions).map(objectIn));
    const questions = type === "function_call_output" && asked.get(call_id);
    if (!questions) return;
    const answers = objectIn(recordIn(item.output)?.answers);
    const texts = questions.map(({ id, question }) =>
      answerTo(question, objectIn(answers[textIn(id)]).answers),
    );
    add("person", paragraphs(texts), time);
  };

  return {
    take(record) {
      const [payload, time] = [objectIn(record.payload), timeIn(record.timestamp)];
      // A fork has its parent's record after its own. Hooks get `session_id`, which older versions lack.
      if (record.type === "session_meta") session ??= textIn(payload.session_id) || textIn(payload.id);
      else if (record.type === "event_msg") takeEvent(payload, time);
      else if (record.type === "response_item") takeResponseItem(payload, time);
      else if (record.type === "turn_context") {
        // It may be resumed in another repository.
        const owner = repository.ownerOf(textIn(payload.cwd));
        if (owner !== "none") isOurs = owner === "this";
      } else return BOOKKEEPING.has(textIn(record.type));
      return true;
    },
    result: () => ({ session: session ?? "", messages: [...messages] }),
  };
}
