// Whether a correction is tied to the note that it corrects, when nobody links them.
import { commitVersion, newRepository, readSubjects, type Subject, type Text } from "../drift/subjects.ts";
import { printTable, scratchFolder, shareOf } from "../support/measure.ts";
import { type Hit, openWriter, type Reply, type Setup, type Writer } from "./writer.ts";

/** How a correction is written. */
export const WAYS = ["later", "at-once", "at-once-by-another", "other-type", "supersede"] as const;
type Way = (typeof WAYS)[number];

type Row = { ordinary: Reply; correction?: Reply; addition?: Reply; isMisleading?: boolean };

async function measure({ old, notes }: Subject, setup: Setup, way: Way): Promise<Row[]> {
  const [root, data] = [newRepository(), scratchFolder()];
  commitVersion(root, old);
  const writer = await openWriter(setup, root, data);
  const corrector = way === "at-once-by-another" ? await openWriter(setup, root, data) : writer;
  const remember = ({ title, content }: Text, more: object, by: Writer = writer) =>
    by.remember({ title, content, ...more });
  const rows: Row[] = [];
  const correct = async (i: number) => {
    const [{ correction, entry_type }, row] = [notes[i] as Subject["notes"][number], rows[i] as Row];
    const otherType = entry_type === "note" ? "decision" : "note";
    const more = way === "supersede" && { entry_id: row.ordinary.id, supersede: true };
    const fields = { entry_type: way === "other-type" ? otherType : entry_type, ...more };
    if (correction) row.correction = await remember(correction, fields, corrector);
  };
  const isAtOnce = way.startsWith("at-once");
  for (const [i, note] of notes.entries()) {
    rows.push({ ordinary: await remember(note, { entry_type: note.entry_type, resource: note.resource }) });
    if (isAtOnce) await correct(i);
  }
  if (!isAtOnce) for (const i of notes.keys()) await correct(i);
  for (const [i, { addition, entry_type }] of notes.entries())
    if (addition) (rows[i] as Row).addition = await remember(addition, { entry_type });
  for (const [i, row] of rows.entries()) {
    if (!row.correction) continue;
    const { results } = await writer.call<{ results: Hit[] }>("search", { query: notes[i]?.question });
    const placeOf = ({ id }: Reply) => results.findIndex((hit) => hit.id === id);
    const [oldAt, newAt] = [placeOf(row.ordinary), placeOf(row.correction)];
    const isMarked = results[oldAt]?.newer || results[oldAt]?.stale;
    row.isMisleading = oldAt >= 0 && oldAt < 3 && !isMarked && (newAt < 0 || newAt > oldAt);
  }
  for (const one of new Set([writer, corrector])) await one.close();
  return rows;
}

function summary(name: string, rows: Row[]): string[] {
  const corrected = rows.filter(({ correction }) => correction);
  const named = (reply?: Reply) => (reply?.may_replace ?? reply?.candidates ?? []).map(({ id }) => id);
  return [
    name,
    shareOf(corrected, ({ ordinary, correction }) => named(correction).includes(ordinary.id ?? "")),
    shareOf(corrected, ({ ordinary, correction }) => named(correction).some((id) => id !== ordinary.id)),
    shareOf(rows, ({ ordinary }) => ordinary.may_replace),
    shareOf(rows, ({ ordinary }) => ordinary.suggested_links),
    shareOf(
      rows.flatMap(({ addition }) => addition ?? []),
      ({ id }) => !id,
    ),
    shareOf(corrected, ({ isMisleading }) => isMisleading),
  ];
}

export async function measureDrift(folder: string, setup: Setup, way: Way, downloads: string) {
  const subjects = readSubjects(folder, downloads);
  const results = await Array.fromAsync(subjects, (subject) => measure(subject, setup, way));
  printTable(
    [
      "package",
      "corrections whose reply names the old note",
      "names another",
      "ordinary writes that are asked",
      "get suggested links",
      "additions refused",
      "old fact unmarked, ahead of its correction",
    ],
    [...subjects.map(({ name }, i) => summary(name, results[i] ?? [])), summary("all", results.flat())],
  );
}
