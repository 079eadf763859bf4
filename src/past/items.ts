// Turns and commits, as the documents that search and `learn` work on.

import { crc32 } from "node:zlib";
import type { SearchDocument } from "../search/document.ts";
import type { Commit } from "./commits.ts";
import type { Conversation } from "./conversations.ts";
import { refOf } from "./refs.ts";
import type { Turn } from "./turns.ts";

/** Its `key` is its ref. */
export type Item = TurnItem | CommitItem;

export interface TurnItem extends SearchDocument {
  kind: "conversation";
  time: number;
  by: Turn["by"];
  conversation: Conversation;
  /** Its place among the conversation's turns. */
  at: number;
}

export interface CommitItem extends SearchDocument {
  kind: "commit";
  time: number;
  commit: Commit;
  /** The ref of the later commit that undid it. */
  revertedBy?: string;
}

const NO_TAGS: string[] = [];

/** By ref, in the order given, each conversation from its end. A turn that a fork has copied counts once. */
export function turnItems(conversations: Conversation[]): Map<string, TurnItem> {
  const items = new Map<string, TurnItem>();
  for (const conversation of conversations) {
    for (const [at, { ref, by, text, time }] of [...conversation.turns.entries()].reverse()) {
      const document = { key: ref, version: String(crc32(text)), title: "", tags: NO_TAGS, body: text };
      if (!items.has(ref)) items.set(ref, { ...document, kind: "conversation", time, by, conversation, at });
    }
  }
  return items;
}

/** `commits` has the newest first. */
export function commitItems(commits: Commit[]): Map<string, CommitItem> {
  const items = new Map<string, CommitItem>();
  for (const commit of commits) {
    const [key, { subject: title, body, time }] = [refOf("commit", commit.id), commit];
    items.set(key, {
      key,
      version: "1",
      title,
      tags: NO_TAGS,
      body,
      kind: "commit",
      time,
      commit,
      revertedBy: undefined,
    });
  }
  for (const { key, body, revertedBy } of items.values()) {
    const undone = items.get(refOf("commit", /This reverts commit (\w{10})/.exec(body)?.[1] ?? ""));
    if (undone && !revertedBy) undone.revertedBy = key;
  }
  return items;
}

/** Two words, such as "go on" or "Fix typo", answer no question and teach nothing. */
export function saysSomething({ title, body }: Item): boolean {
  return /\S\s+\S+\s+\S|\P{ASCII}{6}/u.test(`${title} ${body.slice(0, 200)}`);
}
