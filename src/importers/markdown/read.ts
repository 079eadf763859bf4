import { statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { listFolder } from "../../base/files.ts";
import { sparse } from "../../base/sparse.ts";
import { fold } from "../../base/text.ts";
import { isoSecond, parseTime } from "../../base/time.ts";
import { metadataOf } from "../../entry/conventions/index.ts";
import { fileStem } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import type { KnowledgeOptions } from "../../knowledge/knowledge.ts";
import { EntryFiles, isMarkdown } from "../../store/entry-files.ts";
import { Exclusions } from "../../store/hidden/exclusions.ts";
import type { Draft, Skip, Source } from "../draft.ts";
import { commitTimesIn } from "./commit-times.ts";
import { DIALECTS, permalinkOf } from "./dialects.ts";
import { type FolderLayout, layoutAt, type NoteFolder } from "./layouts.ts";
import { type Note, readNote, textAt } from "./note.ts";
import { withIdLinks } from "./relink.ts";

/** A folder of Markdown, or one file. Each note is read by the conventions of the program that wrote it. */
export async function readMarkdown(path: string, options: KnowledgeOptions): Promise<Source> {
  const only = statSync(path).isDirectory() ? undefined : basename(path);
  const root = only ? dirname(path) : path;
  const layout: FolderLayout = only ? { folders: [{ folder: root, prefix: "" }] } : layoutAt(root);
  const skipped: Skip[] = [];
  if (layout.database)
    skipped.push({
      path: layout.database,
      reason: "Mindroot's short memories and skills are not Markdown notes",
    });
  const commitTimes = await commitTimesIn(root);
  const formats = new Set<string>();
  const drafts = layout.folders.flatMap((group) => {
    const notes = notesIn(group, root, only, skipped, options);
    for (const note of notes) {
      formats.add(dialectOf(note)?.format ?? "markdown");
      note.modified = commitTimes.get(join(group.folder, note.path)) ?? note.modified;
    }
    return draftsOf(notes, group, options);
  });
  const format =
    layout.format ?? DIALECTS.find((dialect) => formats.has(dialect.format))?.format ?? "markdown";
  return { format, drafts, skipped, folder: layout.format ?? (basename(root).replace(/^\.+/, "") || format) };
}

function notesIn(
  group: NoteFolder,
  root: string,
  only: string | undefined,
  skipped: Skip[],
  { progress }: KnowledgeOptions,
): Note[] {
  const files = new EntryFiles(group.folder);
  const originOf = (path: string) => relative(root, join(group.folder, path)).replaceAll(sep, "/");
  const skip = (path: string, reason: string) => skipped.push({ path: originOf(path), reason });
  const paths = only ? [only] : markdownIn(files, skip);
  return paths.flatMap((path, done) => {
    progress?.("Reading", done + 1, paths.length);
    const content = files.read(path) ?? { skipped: "it is gone" };
    if ("skipped" in content) {
      skip(path, content.skipped);
      return [];
    }
    const note = readNote(content.bytes, join(group.folder, path), path);
    const { problem, text, body } = note.file;
    if (problem) skip(path, `line ${problem.line}: ${problem.message}; mend it and import again`);
    else if (!text.trim()) skip(path, "it is empty");
    else if (note.entry.isTemplate) skip(path, "it is a template for ADRs");
    else if (path === "MEMORY.md" && !only && isIndex(body))
      skip(path, "it is only an index of the other notes");
    else return { ...note, path, origin: originOf(path), modified: content.modified };
    return [];
  });
}

function markdownIn(files: EntryFiles, skip: (path: string, reason: string) => void): string[] {
  const paths: string[] = [];
  const exclusions = new Exclusions(files);
  for (const item of files.scan({ enters: () => true, listed: exclusions.listed.bind(exclusions) })) {
    const { key } = item;
    if (/(?:^|\/)node_modules\/./.test(key)) continue;
    const hiddenBy = item.kind === "file" && exclusions.reasonFor(key);
    if (hiddenBy) skip(key, `it is hidden (${hiddenBy})`);
    else if (item.kind === "file") paths.push(key);
    else if (item.kind === "skipped") skip(key, item.skipped);
    else if (basename(key) === "node_modules") skip(key, "it holds installed packages");
    else for (const name of attachmentsIn(item.path)) skip(key + name, "it is not a .md file");
  }
  return paths.sort();
}

function attachmentsIn(folder: string): string[] {
  const files = listFolder(folder).filter((child) => child.isFile());
  return files.map(({ name }) => name).filter((name) => !name.startsWith(".") && !isMarkdown(name));
}

/** Whether MEMORY.md is mostly links. Older versions of Claude Code wrote the memories themselves there. */
function isIndex(body: string): boolean {
  const lines = body.split("\n").filter((line) => /^\s*[^\s#]/.test(line));
  return lines.filter((line) => /\.md\b|\[\[/.test(line)).length * 2 >= lines.length;
}

const dialectOf = (note: Note) => DIALECTS.find((dialect) => dialect.recognises(note));

function draftsOf(notes: Note[], group: NoteFolder, { schema, fileNames }: KnowledgeOptions): Draft[] {
  const byPath = new Map(notes.map((note) => [note.path, note]));
  const byName = new Map<string, Note>();
  for (const lookup of [
    (note: Note) => [fileStem(note.path), ...permalinkOf(note).names],
    (note: Note) => [note.title, note.id],
  ])
    for (const note of notes) for (const name of lookup(note)) byName.set(fold(name), note);
  const find = (name: string) => byName.get(fold(name.replace(/^memory:\/\//, "")));
  const keepsPaths = fileNames === "slug";

  return notes.map((note) => {
    const { origin, id, fallbackId, title, bytes, file, path } = note;
    const extracted = dialectOf(note)?.read(note, { schema, find }) ?? {};
    const fields: Fields = { ...namesOf(note), ...datesOf(note), ...extracted.fields };
    // Keep the old file name as an alias, since wiki-links may use it.
    if (!keepsPaths) {
      const names = [...(fields.aliases ?? file.fields.aliases ?? []), fileStem(path), path.slice(0, -3)];
      fields.aliases = [...new Set(names)].filter((name) => fold(name) !== fold(title));
    }
    const name = extracted.project ?? textAt(note, "project")?.replace(/^\[\[|\]\]$/g, "");
    return {
      origin,
      id,
      fallbackId,
      title,
      fields,
      body: withIdLinks(extracted.body ?? file.body, note, byPath, keepsPaths),
      original: { bytes, file },
      path: keepsPaths ? group.prefix + path : undefined,
      project: group.project ?? (name ? { name } : undefined),
    };
  });
}

/** The tags and aliases in another tool's metadata, which is no longer read once there is YAML above it. */
function namesOf({ file }: Note): Fields {
  if (file.regions.yaml) return {};
  const { tags, aliases } = metadataOf(file).fields;
  return sparse({ tags, aliases });
}

/** Dates in the note are kept as written. Without any, the time of the file's last commit, or its mtime, is used. */
function datesOf(note: Note): Fields {
  const [created, updated, validAt] = [note.entry.created, note.entry.updated, note.entry.valid_at].map(
    (text) => (parseTime(text) === undefined ? undefined : text),
  );
  const fallback = validAt ?? isoSecond(note.modified);
  const own = note.file.fields;
  // Keep a `created` that is not a date, such as a link to a daily note.
  if (own.created) return own.updated || (created && !updated) ? {} : { updated: updated ?? fallback };
  return { created: created ?? updated ?? fallback, ...(updated && !own.updated && { updated }) };
}
