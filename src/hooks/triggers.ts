// What a hook needs to tell that no rule is concerned, kept in a file so that most commands need not open the store.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { makePrivateFolder } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import { CHANGES_FILE, layoutOf } from "../store/layout.ts";
import { INKWELL_FOLDER } from "../store/root.ts";
import { trustFileIn } from "../store/trust.ts";
import { conversationsFolder } from "./conversation.ts";
import type { Hook } from "./hook.ts";
import type { Memory } from "./memory.ts";

interface Triggers {
  stamp: string;
  time: number;
  commands: [id: string, patterns: string[]][];
  guardsFiles: boolean;
}

/** A write through Inkwell on this machine shows at once, and so does a new file. Any other change shows after this. */
const FRESH_MS = 60_000;

/** Among the conversations, whose old files are swept away. */
function fileOf({
  settings: { dataPath, entriesPath, syncRepo, syncConfig, url, project },
  folder,
}: Memory): string {
  const name = shortHash(JSON.stringify([dataPath, entriesPath, syncRepo, syncConfig, url, project, folder]));
  return join(conversationsFolder(), `rules-${name}.json`);
}

function stampOf({ settings: { dataPath, entriesPath }, project }: Memory): string {
  const { history, entries } = layoutOf(dataPath, entriesPath);
  const shared = project?.checkout ? join(project.checkout, INKWELL_FOLDER, "entries") : [];
  const paths = [join(history, CHANGES_FILE), trustFileIn(dataPath), entries, shared].flat();
  return paths
    .map((path) => statOf(path))
    .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
    .join();
}

/** None without a conversation, where a refusal could not be the only one. */
export async function triggersOf({ conversation, memory }: Hook): Promise<Triggers | undefined> {
  if (!conversation) return undefined;
  const [file, stamp] = [fileOf(memory), stampOf(memory)];
  const known = readState<Triggers>(file);
  if (known.stamp === stamp && Date.now() - (known.time ?? 0) < FRESH_MS) return known as Triggers;
  const { rules } = await memory.call("rules", {});
  const triggers: Triggers = {
    stamp,
    time: Date.now(),
    commands: rules.flatMap(({ id, commands }) => (commands ? [[id, commands]] : [])),
    guardsFiles: rules.some(({ pinned, applies_to }) => pinned && applies_to),
  };
  makePrivateFolder(conversationsFolder());
  writeState(file, triggers);
  return triggers;
}

export function forgetTriggers({ memory }: Hook): void {
  rmSync(fileOf(memory), { force: true });
}
