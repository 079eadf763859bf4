// The history sets: notes with evidence on an old commit of a repository, each labelled with what became of it.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { scratchFolder } from "../support/measure.ts";

export interface HistoryNote {
  key: string;
  title: string;
  content: string;
  entry_type: string;
  cues: string[];
  /** Bytes of a file at the old commit, or a text that is absent from it. */
  evidence: { file: string; start?: number; end?: number; absent?: string }[];
  question: string;
  after: "true" | "moved" | "false";
  why: string;
}

export interface Subject {
  name: string;
  folder: string;
  notes: HistoryNote[];
  repository: string;
  old: string;
  new: string;
}

export function readSubjects(folder: string): Subject[] {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, "subject.json")));
  return names.map((name) => ({
    ...JSON.parse(readFileSync(join(folder, name, "subject.json"), "utf8")),
    name,
    folder: join(folder, name),
    notes: readFileSync(join(folder, name, "notes.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  }));
}

export const git = (root: string, ...args: string[]) =>
  execFileSync("git", ["-C", root, ...args], { stdio: ["ignore", "pipe", "ignore"] }).toString();

/** A checkout whose main branch is at the old commit. `clones` has a clone under the repository's name. */
export function oldCheckout({ repository, old }: Subject, clones: string): string {
  const root = scratchFolder();
  git(root, "clone", "-q", "--shared", "--no-checkout", join(clones, basename(repository)), ".");
  git(root, "remote", "remove", "origin");
  git(root, "remote", "add", "origin", `https://github.com/${repository}.git`);
  git(root, "checkout", "-q", "-B", "main", old);
  return root;
}

/** As the writer gave it. `root` must be at the old commit. */
export function quotesOf({ evidence }: HistoryNote, root: string) {
  return evidence.map(({ file, start, end, absent }) =>
    absent
      ? { file, quote: absent, absent: true }
      : { file, quote: readFileSync(join(root, file)).toString("utf8", start, end) },
  );
}
