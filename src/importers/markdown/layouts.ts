import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CurrentProject } from "../../git/repository.ts";
import { isMarkdown } from "../../store/entry-files.ts";
import { claudeMemoryFolders, claudeProject } from "./claude-folders.ts";

export interface NoteFolder {
  folder: string;
  /** The subfolder that its notes are imported into. */
  prefix: string;
  project?: CurrentProject;
}

export interface FolderLayout {
  /** Set if the folder structure alone identifies the program. */
  format?: "claude-code" | "mindroot";
  folders: NoteFolder[];
  /** A database file beside the Markdown, which is not imported. */
  database?: string;
}

export function layoutAt(root: string): FolderLayout {
  const memories = claudeMemoryFolders(root);
  if (memories.length) {
    const folders = memories.map((folder) => ({
      folder,
      prefix: `${basename(dirname(folder)).replace(/^[-.]+/, "") || "root"}/`,
      project: claudeProject(dirname(folder)),
    }));
    return { format: "claude-code", folders };
  }
  const notes = mindrootNotes(root);
  if (notes) {
    return {
      format: "mindroot",
      folders: foldersIn(notes).map((name) => ({
        folder: join(notes, name),
        prefix: `${name}/`,
        project: { name },
      })),
      database: readdirSync(dirname(notes)).find((name) => /\.(?:db|sqlite)$/.test(name)),
    };
  }
  // In another Inkwell's data path read only entries/, since history/ holds old copies of them.
  const isDataPath = ["history", "state", "index"].some((name) => existsSync(join(root, name)));
  const folder =
    isDataPath && isFolder(join(root, "entries")) && !hasNotes(root) ? join(root, "entries") : root;
  return { folders: [{ folder, prefix: "" }] };
}

/** Detects Mindroot's layout: `notes/<project>/`, with no note anywhere else. */
function mindrootNotes(root: string): string | undefined {
  const home = basename(root) === "notes" && /mindroot/i.test(basename(dirname(root))) ? dirname(root) : root;
  const notes = join(home, "notes");
  if (!isFolder(notes) || hasNotes(notes) || hasNotes(home)) return undefined;
  return foldersIn(home).every((name) => ["notes", "models", "logs"].includes(name)) ? notes : undefined;
}

function foldersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith(".") && isFolder(join(folder, name)))
    .sort();
}

const hasNotes = (folder: string) => readdirSync(folder).some(isMarkdown);
const isFolder = (path: string) => Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());
