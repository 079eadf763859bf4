import { readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { InkwellError, invalid, ioError, isSystemError, messageOf, systemCode } from "../base/errors.ts";
import { realOrGiven } from "../git/repository.ts";
import type { KnowledgeOptions } from "../knowledge/knowledge.ts";
import { isMarkdown } from "../store/entry-files.ts";
import type { Source } from "./draft.ts";
import { isExportRecord, readExport } from "./export-format.ts";
import { readRecords } from "./json-records.ts";
import { readMarkdown } from "./markdown/read.ts";
import { isGraphRecord, readMemoryGraph } from "./memory-graph.ts";

/** Detects the format of the file or folder `given`, and reads it without changing it. */
export async function readSource(given: string, options: KnowledgeOptions): Promise<Source> {
  try {
    // A pipe, as in `import <(zcat backup.gz)`, has no real path.
    const stats = statSync(given);
    const path = stats.isFIFO() ? given : realpathSync(given);
    if (!stats.isDirectory() && !isMarkdown(path)) return readJsonLines(path, stats.mtimeMs, options);
    const entries = realOrGiven(options.layout.entries);
    if (contains(entries, path) || contains(path, entries))
      throw invalid(
        `${given} overlaps this store's own folder; import from elsewhere, or pass another --data-path.`,
      );
    const source = await readMarkdown(path, options);
    if (source.drafts.length || source.skipped.some((skip) => isMarkdown(skip.path))) return source;
    throw invalid(`${given} holds no Markdown notes; pass a folder that does, or a JSON Lines file itself.`);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    if (systemCode(error) === "ENOENT")
      throw new InkwellError("not_found", `${given} does not exist; pass the folder or file to import.`);
    throw ioError(`${given} cannot be read (${messageOf(error)}); check the path and its permissions.`);
  }
}

function readJsonLines(path: string, modified: number, { schema }: KnowledgeOptions): Source {
  const { records, skipped } = readRecords(readFileSync(path));
  const isGraph = !records.some(isExportRecord) && records.some(isGraphRecord);
  if (!isGraph && !records.some(isExportRecord) && records.length + skipped.length > 0)
    throw invalid(
      `${path} is no store that Inkwell knows; pass a folder of Markdown, or the JSON Lines of "inkwell export" or server-memory.`,
    );
  const source = isGraph ? readMemoryGraph(records, { path, modified }, schema) : readExport(records);
  return { ...source, skipped: [...skipped, ...source.skipped] };
}

/** Whether scanning `folder` would reach `path`. Dot-folders are never scanned. */
function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && !way.split(sep).some((step) => step.startsWith("."));
}
