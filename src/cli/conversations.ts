// The user's answer on whether conversations may be read, and what the past then holds.

import { invalid } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { sparse } from "../base/sparse.ts";
import { plural } from "../base/text.ts";
import { Choices } from "../past/choices.ts";
import { eraseCache, MOST_COMMITS, type Past } from "../past/index.ts";
import type { Settings } from "../settings/settings.ts";
import { workingFolder } from "../wiring/checkout.ts";
import { openPasts } from "../wiring/past.ts";
import type { Invocation } from "./command.ts";
import { askYesNo } from "./question.ts";
import { indent, printable } from "./terminal.ts";

const WHAT_IT_MEANS =
  "Inkwell can search the conversations that your coding agents keep on this machine, each only from its own repository. Excerpts then reach whichever agent is at work there, and so its model's provider.";

export async function runConversations({ positionals, settings, print }: Invocation): Promise<undefined> {
  const [action = "status", ...rest] = positionals;
  if (rest.length > 0 || !["on", "off", "status"].includes(action))
    throw invalid("conversations takes one word; pass on, off or status.");
  if (action !== "status") answer(settings, action === "on");
  const status = await statusOf(settings, action !== "off");
  const lead = {
    on: WHAT_IT_MEANS,
    off: "Conversations are no longer read, and what was indexed is erased. Entries that were learned from it stay.",
  }[action];
  await print(status, () =>
    printable([lead ?? [], action === "off" ? [] : statusText(status)].flat().join("\n")),
  );
}

export function answer({ dataPath }: Settings, isYes: boolean): void {
  new Choices(dataPath).consent = isYes;
  if (!isYes) eraseCache(dataPath);
}

/** Asks once, and only at a terminal. */
export async function askIfUnanswered(settings: Settings): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || new Choices(settings.dataPath).consent !== undefined)
    return;
  answer(settings, await askYesNo(`\n${WHAT_IT_MEANS}\nRead them?`, process.stdout));
}

export type Status = Awaited<ReturnType<typeof statusOf>>;

/** With `reads`, it also reads the past of the working folder's repository. */
export async function statusOf(settings: Settings, reads = true) {
  const pasts = openPasts({ ...settings, embeddingProvider: "none" }, { longLived: false, log: stderrLog });
  try {
    const past = reads ? await pasts.of(workingFolder()) : undefined;
    const enabled = new Choices(settings.dataPath).consent === true;
    return { enabled, ...(past && (await contentsOf(past))) };
  } finally {
    await pasts.close();
  }
}

async function contentsOf(past: Past) {
  const unread = await past.unread();
  const { conversations, commits, items } = past.timeline;
  const all = conversations.all;
  const held = all.filter(({ turns }) => turns.length > 0);
  const byClient = Map.groupBy(held, ({ client }) => client);
  const unreadable = all.flatMap(({ path, problem }) => (problem ? { path, problem } : []));
  return {
    repository: past.repository.folder,
    conversations: held.length,
    by_client: Object.fromEntries([...byClient].map(([client, { length }]) => [client, length])),
    commits: items[1].size,
    unread: unread.length,
    skipped_records: all.reduce((sum, { skipped }) => sum + skipped, 0),
    skipped_files: unreadable.length,
    ...sparse({ unreadable: unreadable.slice(0, 10), commits_problem: commits.problem }),
  };
}

/** What was found, and what to do next. */
export function statusText({
  enabled,
  repository,
  conversations = 0,
  commits = 0,
  unread,
  ...status
}: Status): string {
  const clients = Object.entries(status.by_client ?? {}).map(([client, count]) => `${client} ${count}`);
  const found = [
    enabled && plural(conversations, "conversation") + (clients.length ? ` (${clients.join(", ")})` : ""),
    `${commits === MOST_COMMITS ? "the newest " : ""}${plural(commits, "commit message")}`,
  ];
  return [
    enabled ? "Conversations are read." : 'Conversations are not read; "inkwell conversations on" allows it.',
    repository
      ? `The past of ${repository}: ${found.filter(Boolean).join(" and ")}. Search finds them.`
      : "In a git checkout, search also finds that repository's past.",
    status.commits_problem && `Its commits could not be read: ${status.commits_problem}`,
    status.skipped_records && `Skipped, as broken or unknown: ${plural(status.skipped_records, "record")}.`,
    status.unreadable &&
      `Skipped ${plural(status.skipped_files ?? 0, "file")}:\n${indent(status.unreadable.map(({ path, problem }) => `${path}: ${problem}`).join("\n"))}`,
    unread !== 0 &&
      `${unread ? `${plural(unread, "message")} may teach something that lasts. ` : ""}Tell your agent: "Learn from this repository's past with Inkwell."`,
  ]
    .filter(Boolean)
    .join("\n");
}
