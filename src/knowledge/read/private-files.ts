import { existsSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { sparse } from "../../base/sparse.ts";
import { readPlainFile } from "../../code/repository/index.ts";
import { parseFile } from "../../entry/parse.ts";
import { isMarkedPrivate } from "../../entry/privacy.ts";
import { isMarkdown } from "../../store/entry-files.ts";
import { INKWELL_FOLDER } from "../../store/root.ts";
import type { Knowledge } from "../knowledge.ts";

/** The files in `.inkwell/` that are marked private. Git would publish a hidden one too, which has no id. */
export function privateFilesIn({ catalog, memory }: Knowledge): { id?: string; path: string }[] {
  const folder = memory && join(memory.folder.checkout, INKWELL_FOLDER);
  if (!folder || !existsSync(folder)) return [];
  const { checkout, entries, entriesRoot } = memory.folder;
  const from = (start: string, path: string) => relative(start, path).replaceAll(sep, "/");
  return readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((file) => {
    if (!file.isFile() || !isMarkdown(file.name)) return [];
    const path = join(file.parentPath, file.name);
    const entry = catalog.byKey.get(entriesRoot.keyOf(from(entries, path)));
    const isPrivate = entry
      ? entry.private
      : isMarkedPrivate(parseFile(readPlainFile(path) ?? Buffer.alloc(0)));
    return isPrivate ? { ...sparse({ id: entry?.id }), path: from(checkout, path) } : [];
  });
}
