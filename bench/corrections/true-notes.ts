// How often Inkwell speaks of notes and pages that correct nothing.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { newRepository } from "../drift/subjects.ts";
import { oldCheckout, quotesOf, readSubjects } from "../history/subjects.ts";
import { printTable, scratchFolder, shareOf } from "../support/measure.ts";
import { type Hit, openWriter, type Setup, type Writer } from "./writer.ts";

type Note = { title: string; content: string; entry_type: string; cues: string[]; evidence?: object[] };

const HEADER = ["notes", "writes that are asked", "get suggested links", "notes with newer"];

async function shareWithNewer(writer: Writer, ids: string[]): Promise<string> {
  const entries = await Array.fromAsync(ids, (entry_id) => writer.call<Hit>("recall", { entry_id }));
  await writer.close();
  return shareOf(entries, ({ newer }) => newer);
}

async function measure(notes: Note[], setup: Setup, root: string): Promise<string[]> {
  const data = scratchFolder();
  const writer = await openWriter(setup, root, data);
  const replies = await Array.fromAsync(notes, ({ title, content, entry_type, cues, evidence }) =>
    writer.remember({ title, content, entry_type, cues, evidence }),
  );
  await writer.close();
  return [
    shareOf(replies, ({ may_replace }) => may_replace),
    shareOf(replies, ({ suggested_links }) => suggested_links),
    await shareWithNewer(
      await openWriter({ ...setup, asCommands: false }, root, data),
      replies.flatMap(({ id }) => id ?? []),
    ),
  ];
}

export async function measureTasks(folder: string, setup: Setup) {
  const lines = readFileSync(join(folder, "notes.jsonl"), "utf8").trim().split("\n");
  const notes = lines.map((line) => JSON.parse(line));
  printTable(HEADER, [[basename(folder), ...(await measure(notes, setup, newRepository()))]]);
}

/** Without `clones`, the notes are written without their evidence. */
export async function measureHistory(folder: string, setup: Setup, clones?: string) {
  const rows = await Array.fromAsync(readSubjects(folder), async (subject) => {
    const root = clones ? oldCheckout(subject, clones) : newRepository();
    const notes = subject.notes.map((note) => ({
      ...note,
      evidence: clones ? quotesOf(note, root) : undefined,
    }));
    return [subject.name, ...(await measure(notes, setup, root))];
  });
  printTable(HEADER, rows);
}

export async function measureVault(folder: string, setup: Setup) {
  const [vault, data] = [scratchFolder(), scratchFolder()];
  cpSync(folder, vault, { recursive: true, preserveTimestamps: true });
  const command = [...setup.command, "--entries-path", vault];
  const [program = "", ...flags] = command;
  execFileSync(program, ["rebuild", ...flags, "--data-path", data], { cwd: data, stdio: "ignore" });
  const writer = await openWriter({ command, asCommands: false }, data, data);
  const pages = readdirSync(vault, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".md"),
  );
  printTable(["vault", "pages with newer"], [[basename(folder), await shareWithNewer(writer, pages)]]);
}
