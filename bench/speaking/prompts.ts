// The prompt hook. Each prompt is the first of its conversation.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { git, type Subject } from "../history/subjects.ts";
import { type Reply, rowsOf, Scene } from "../past/scene.ts";
import { readTasks } from "../past/tasks.ts";
import { printTable, shareOf } from "../support/measure.ts";
import { historyStore, messagesIn, type Note, textIn, withNotes } from "./stores.ts";

export interface Label {
  session: string;
  time: string;
  helpful: string[];
  harmless: string[];
}

const meanSize = (rows: { text: string }[]) =>
  rows.reduce((sum, { text }) => sum + text.length, 0) / rows.length;

export async function measureHurried(subjects: Subject[], clones: string) {
  const table = [];
  for (const subject of subjects) {
    const { scene, server, wholeIn } = await historyStore(subject, clones);
    const rows = await Array.fromAsync(subject.notes, async ({ key, title, question: query }) => {
      const text = scene.hook("UserPromptSubmit", { prompt: query });
      const { results } = await server.call<{ results: { title: string }[] }>("search", {
        query,
        past: false,
      });
      return { text, isWhole: wholeIn(text).includes(key), isFirst: results[0]?.title === title };
    });
    await server.close();
    table.push([
      subject.name,
      shareOf(rows, ({ isFirst }) => isFirst),
      shareOf(rows, ({ isWhole }) => isWhole),
      meanSize(rows),
    ]);
  }
  printTable(["hurried questions", "first in `search`", "whole from the hook", "characters"], table);
}

/** All the tasks' notes are in one store. */
export async function measureTasks(folder: string, labels: string, bench: string) {
  const scene = new Scene(folder);
  execFileSync("git", ["init", "-q", scene.checkout]);
  const { server, wholeIn } = await withNotes(scene, rowsOf<Note>(join(labels, "notes.jsonl")));
  const rows = readTasks(labels, bench)
    .filter(({ needs }) => needs.length > 0)
    .map(({ bug_report: prompt, needs }) => ({ needs, text: scene.hook("UserPromptSubmit", { prompt }) }));
  await server.close();
  const hasAll = shareOf(rows, ({ needs, text }) => needs.every((key) => wholeIn(text).includes(key)));
  printTable(["tasks with every needed note whole", "characters"], [[hasAll, meanSize(rows)]]);
}

/** With `hasPast`, each prompt has the commits before it, and the conversations that had ended. */
export async function measureRealPrompts(
  subject: Subject,
  clones: string,
  transcripts: Map<string, string>,
  hasPast: boolean,
) {
  const { scene, server, wholeIn } = await historyStore(subject, clones, hasPast);
  if (hasPast) scene.run(["conversations", "on"]);
  const labels = rowsOf<Label>(join(subject.folder, "prompts.jsonl")).sort((a, b) =>
    a.time < b.time ? -1 : 1,
  );
  const prompts = new Map<string, string>();
  const ends = new Map<string, string>();
  for (const [session, text] of transcripts)
    for (const { type, sessionId, timestamp, message } of messagesIn(text)) {
      if (timestamp > (ends.get(session) ?? "")) ends.set(session, timestamp);
      if (type === "user" && textIn(message?.content))
        prompts.set(sessionId + timestamp, textIn(message?.content));
    }

  const rows = [];
  for (const label of labels.filter(({ helpful, harmless }) => helpful.length > 0 || harmless.length === 0)) {
    const ended = hasPast ? [...ends].filter(([, end]) => end < label.time) : [];
    for (const [session] of ended) {
      scene.addTranscript(session, transcripts.get(session) as string);
      ends.delete(session);
    }
    if (ended.length > 0) {
      const before = git(
        scene.checkout,
        "rev-list",
        "-1",
        "--first-parent",
        `--before=${label.time}`,
        subject.old,
      );
      if (before) git(scene.checkout, "reset", "-q", "--soft", before.trim());
      scene.run(["rebuild"]);
      while ((await server.call<Reply>("search", { query: "ready", past: true })).pending_past);
    }
    const text = scene.hook("UserPromptSubmit", { prompt: prompts.get(label.session + label.time) });
    rows.push({ ...label, text });
  }
  await server.close();
  const { helped = [], others = [] } = Object.groupBy(rows, ({ helpful }) =>
    helpful.length ? "helped" : "others",
  );
  printTable(
    [
      "real prompts",
      "speaks where no note bears",
      "a helpful note is whole",
      "characters when it speaks",
      "with an excerpt",
    ],
    [
      [
        hasPast ? "with the past" : "notes alone",
        shareOf(others, ({ text }) => text),
        shareOf(helped, ({ helpful, text }) => wholeIn(text).some((key) => helpful.includes(key))),
        meanSize(rows.filter(({ text }) => text)),
        shareOf(rows, ({ text }) => text.includes("repository's past")),
      ],
    ],
  );
}
