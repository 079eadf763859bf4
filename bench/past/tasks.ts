// sde-bench: whether a bug report finds the decision that its fix turns on.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../src/base/time.ts";
import { git } from "../../tests/harness/git.ts";
import { printTable, shareOf } from "../support/measure.ts";
import { type Reply, rowsOf, Scene } from "./scene.ts";

const [BENCH_COMMIT, CODE_COMMIT] = ["afcce15c", "979fa9b6"];
const START = Date.parse("2026-03-01");

type Chat = { role: string; text: string }[];
interface Task {
  task: string;
  source: string;
  words: string[];
  /** The keys of the notes that an agent must have whole. */
  needs: string[];
  bug_report: string;
  conversations?: Chat | Chat[];
  decision_subject: string;
  decision_rationale: string;
}

const read = (bench: string, path: string) => JSON.parse(git(bench, "show", `${BENCH_COMMIT}:${path}`));

export function readTasks(labels: string, bench: string): Task[] {
  return rowsOf<Task>(join(labels, "tasks.jsonl")).map((label) => ({
    ...read(bench, `${label.task.slice(0, -4)}/tasks/main/task.json`),
    ...label,
  }));
}

export async function measureTasks(
  folder: string,
  labels: string,
  bench: string,
  boltons: string,
  flags: string[],
) {
  const tasks = readTasks(labels, bench);
  const decoys: Chat[] = read(bench, "gen/decoy_conversations.json").map(
    ({ turns }: { turns: Chat }) => turns,
  );
  const results = [];
  for (const [source, own] of Map.groupBy(tasks, (task) => task.source)) {
    const scene = new Scene(join(folder, source));
    if (!existsSync(scene.checkout)) build(scene, own, decoys, boltons);
    scene.run(["rebuild", ...flags]);
    const server = await scene.serve(...flags);
    for (const { task, bug_report: query, words } of own) {
      const { past = [] } = await server.call<Reply>("search", { query });
      const recalled =
        past[0] && (await server.call<{ content: string }>("recall", { entry_id: past[0].ref }));
      const has = (text = "") => words.some((word) => text.includes(word));
      const isInReply = past.some(({ excerpt }) => has(excerpt));
      if (!isInReply) console.error(`Not in the reply: ${task}`);
      const context = scene.run(["hook", "UserPromptSubmit", ...flags], JSON.stringify({ prompt: query }));
      const isInHook = has(context && JSON.parse(context).hookSpecificOutput.additionalContext);
      results.push({ source, isInReply, isRecalled: isInReply || has(recalled?.content), isInHook });
    }
    await server.close();
  }
  printTable(
    ["the decision is in", "in the reply", "after one `recall`", "in the prompt hook's text"],
    [...Map.groupBy(results, ({ source }) => source), ["all", results] as const].map(([source, rows]) => [
      source,
      shareOf(rows, ({ isInReply }) => isInReply),
      shareOf(rows, ({ isRecalled }) => isRecalled),
      shareOf(rows, ({ isInHook }) => isInHook),
    ]),
  );
}

/** The tasks' conversations are spread among the decoys, one a day, and an amendment comes a month later. */
function build(scene: Scene, tasks: Task[], decoys: Chat[], boltons: string): void {
  execFileSync("git", ["clone", "-q", "--no-checkout", boltons, scene.checkout]);
  git(scene.checkout, "checkout", "-q", "-B", "main", CODE_COMMIT);
  for (const [i, chat] of decoys.entries()) scene.addConversation(chat, START + i * DAY_MS);
  for (const [i, { conversations = [], decision_subject, decision_rationale }] of tasks.entries()) {
    const chats = (Array.isArray(conversations[0]) ? conversations : [conversations]) as Chat[];
    for (const [k, chat] of chats.entries())
      if (chat.length) scene.addConversation(chat, START + (7.5 * i + 30 * k) * DAY_MS);
    if (conversations.length === 0)
      git(scene.checkout, "commit", "-q", "--allow-empty", "-m", decision_subject, "-m", decision_rationale);
  }
  scene.run(["conversations", "on"]);
}
