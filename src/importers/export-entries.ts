import { byKey } from "../knowledge/catalog/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { rootOf } from "../store/root.ts";
import type { Skip } from "./draft.ts";
import { toRecord } from "./export-format.ts";

const CHUNK_CHARACTERS = 1 << 20;

/** Hands `write` every entry, retired ones too but no source, as JSON Lines. */
export async function exportEntries(
  knowledge: Knowledge,
  write: (text: string) => Promise<unknown>,
): Promise<{ exported: number; skipped: Skip[] }> {
  await knowledge.refresh();
  const { catalog, files, options } = knowledge;
  const entries = [...catalog.all().filter(({ key }) => !rootOf(key).isReadOnly)].sort(byKey);
  let [exported, chunk] = [0, ""];
  for (const [done, listed] of entries.entries()) {
    const entry = knowledge.reread(listed);
    const bytes = files.bytesOf(listed.key);
    options.progress?.("Exporting", done + 1, entries.length);
    if (!entry || !bytes) continue;
    chunk += `${JSON.stringify(toRecord(entry, bytes))}\n`;
    exported++;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    await write(chunk);
    chunk = "";
  }
  await write(chunk);
  return { exported, skipped: [...catalog.skipped].map(([path, reason]) => ({ path, reason })) };
}
