import { join } from "node:path";
import { copilotFolder } from "../../base/client-folders.ts";
import { namesIn } from "../../base/files.ts";
import { isUuid } from "../../base/hash.ts";
import type { Repository } from "../repository.ts";
import type { Client, Message } from "./client.ts";
import { firstRecordTest, jsonLinesTranscript, type Parser } from "./json-lines.ts";
import { answerTo, type JsonRecord, objectIn, textIn, timeIn } from "./records.ts";

/** The families of events. All but a few of their members hold nobody's words. */
const KNOWN =
  /^(?:abort$|(?:assistant|external_tool|hook|human_response|mcp|permission|session|skill|subagent|system|tool|tool_search|user)\.)/;
const ANSWER = /^User (?:responded|selected): ([\s\S]*)/;

export const copilot: Client = {
  name: "copilot",
  finder(repository) {
    const isWanted = firstRecordTest(({ type, data }) => {
      const context = objectIn(objectIn(data).context);
      const [host, name] = [textIn(context.repositoryHost), textIn(context.repository)];
      const remote = host && name ? `https://${host}/${name}` : undefined;
      return type === "session.start" && repository.has(folderOf(context), remote);
    });
    return () => {
      const sessions = join(copilotFolder(), "session-state");
      return namesIn(sessions).flatMap((name) => {
        const path = join(sessions, name, "events.jsonl");
        return isWanted(path) ? jsonLinesTranscript(path, () => parser(repository, name)) : [];
      });
    };
  },
};

const folderOf = ({ gitRoot, cwd }: JsonRecord) => textIn(gitRoot) || textIn(cwd);

function parser(repository: Repository, folderName: string): Parser {
  const messages: Message[] = [];
  /** The agent's questions, by the id of their call. */
  const asked = new Map<unknown, unknown>();
  let session: string | undefined;
  let isOurs = true;

  const personsWords = (type: string, data: JsonRecord): unknown => {
    const result = objectIn(data.result);
    if (type === "user.message")
      return data.isAutopilotContinuation || (data.source ?? "user") !== "user" ? "" : data.content;
    if (type === "permission.completed")
      return result.kind === "denied-interactively-by-user" && result.feedback;
    if (type === "human_response.recorded")
      return data.actor === "human_response" && objectIn(data.response).feedback;
    if (type === "tool.execution_complete" && asked.has(data.toolCallId))
      return answerTo(asked.get(data.toolCallId), ANSWER.exec(textIn(result.content))?.[1]);
    return "";
  };

  return {
    take(record) {
      const [type, data, id] = [textIn(record.type), objectIn(record.data), textIn(record.id)];
      if (type === "session.start") session ??= textIn(data.sessionId);
      if (type === "session.resume" || type === "session.context_changed") {
        const owner = repository.ownerOf(folderOf(objectIn(data.context ?? data)));
        if (owner !== "none") isOurs = owner === "this";
      }
      if (type === "tool.execution_start" && data.toolName === "ask_user") {
        const { question, message } = objectIn(data.arguments);
        asked.set(data.toolCallId, question ?? message);
      }
      const by = type === "assistant.message" || type === "session.task_complete" ? "agent" : "person";
      const text = textIn(by === "agent" ? (data.content ?? data.summary) : personsWords(type, data));
      // A subagent's events are in its parent's file. The person may still refuse one of its calls.
      const isSubagents = type !== "permission.completed" && Boolean(record.agentId || data.parentToolCallId);
      if (isOurs && !isSubagents && text.trim())
        messages.push({ by, text, time: timeIn(record.timestamp), id: isUuid(id) ? id : undefined });
      return KNOWN.test(type);
    },
    result: () => ({ session: session || folderName, messages: [...messages] }),
  };
}
