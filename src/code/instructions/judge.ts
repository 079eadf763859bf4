import { relative } from "node:path";
import { sparse } from "../../base/sparse.ts";
import type { Finding, Note, Verdict } from "../checker.ts";
import { readPlainFile, type Snapshot } from "../repository/index.ts";
import { judgeNames } from "./names.ts";
import { judgePath } from "./paths.ts";
import { type Reference, referencesIn } from "./references.ts";
import { judgeScript } from "./scripts.ts";
import type { Result } from "./subject.ts";

type InstructionFile = Note & { file: string };

/** A file in such a folder is written for the place that it will be copied to. */
const FOR_ELSEWHERE = /(?:templates?|fixtures|testdata)\//;

export const isInstructionFile = (note: Note): note is InstructionFile => Boolean(note.isByLine && note.file);

/** Its findings come with their details. An edit to code that is still there is none, as few of those make a line wrong. */
export async function judgeInstructions(
  note: InstructionFile,
  snapshot: Snapshot,
): Promise<Verdict | undefined> {
  const subject = { path: pathOf(note, snapshot), snapshot };
  const references = referencesIn(note.text);
  // An ADR may propose what was never built.
  if (note.isAdr || FOR_ELSEWHERE.test(subject.path))
    for (const reference of references) reference.needsHistory = true;
  const names = references.filter(({ kind }) => kind === "name").reverse();
  const ofNames = await judgeNames(
    [...new Map(names.map((name) => [name.ref, name])).values()],
    note,
    subject,
  );
  const resultOf = (reference: Reference): Promise<Result> | Result => {
    if (reference.kind === "name") return ofNames.get(reference);
    return reference.kind === "path" ? judgePath(reference, subject) : judgeScript(reference, subject);
  };

  const [gone, unsure] = [new Map<string, Finding>(), new Set<string>()];
  let numbers: Map<string, number> | undefined;
  for (const reference of references) {
    const { ref, passage } = reference;
    const result = gone.has(ref) ? undefined : await resultOf(reference);
    if (result === "unsure") unsure.add(ref);
    else if (result) {
      numbers ??= lineNumbersOf(note);
      const source_line = numbers.get(passage.line.trim());
      gone.set(ref, { ref, ...sparse({ ...result, source_line }) });
    }
  }
  const refs = [...unsure.difference(gone)];
  if (gone.size + refs.length === 0) return undefined;
  const reason = (await snapshot.history.cuts()).length > 0 ? "shallow_clone" : "partial_clone";
  return {
    gone: [...gone.values()],
    changed: [],
    awaited: [],
    unchecked: refs.length ? { reason, refs } : undefined,
  };
}

/** Leaves out what the file named in vain already `then`. */
export async function judgeInstructionsSince(
  note: InstructionFile,
  then: Snapshot,
  now: Snapshot,
): Promise<Verdict | undefined> {
  const path = pathOf(note, now);
  const text =
    then.tree.files.has(path) || !now.tree.files.has(path)
      ? ((await then.tree.sources([path]))[0] ?? note).text
      : "";
  const [before, after] = [
    await judgeInstructions({ ...note, text }, then),
    await judgeInstructions(note, now),
  ];
  const old = new Set(before?.gone.map(({ ref }) => ref));
  return after && { ...after, gone: after.gone.filter(({ ref }) => !old.has(ref)) };
}

const pathOf = ({ file }: InstructionFile, { git }: Snapshot) =>
  relative(git.root, file).replaceAll("\\", "/");

/** By its trimmed text, where each line first stands in the file. The note's own text lacks the frontmatter. */
function lineNumbersOf({ file }: InstructionFile): Map<string, number> {
  const lines = readPlainFile(file)?.toString().split("\n") ?? [];
  return new Map(lines.map((line, i) => [line.trim(), i + 1] as const).reverse());
}
