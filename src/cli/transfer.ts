import { existsSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { type InkwellError, invalid, ioError, isSystemError, messageOf, systemCode } from "../base/errors.ts";
import { removePath, renamePath } from "../base/held-files.ts";
import { inScratchFolder } from "../base/scratch.ts";
import { plural } from "../base/text.ts";
import { realOrGiven } from "../git/repository.ts";
import type { Skip } from "../importers/draft.ts";
import { exportEntries } from "../importers/export-entries.ts";
import { type ImportReport, importEntries } from "../importers/import-entries.ts";
import { readSource } from "../importers/read-source.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { expandPath } from "../settings/flags.ts";
import type { Settings } from "../settings/settings.ts";
import { localCaller, openOwnStore } from "../wiring/service.ts";
import { type Invocation, isOn } from "./command.ts";
import { indent, printable, progressBar, write } from "./terminal.ts";

export async function runImport(invocation: Invocation): Promise<undefined> {
  const [path, extra] = invocation.positionals;
  if (!path || extra !== undefined)
    throw invalid('import takes one path, quoted if it has spaces; see "inkwell import --help".');
  const dryRun = isOn(invocation, "dry-run");
  const report = await importFrom(expandPath(path), invocation.settings, dryRun);
  await invocation.print({ ...report, ...(dryRun && { dry_run: true }) }, () => importText(report, dryRun));
}

export async function importFrom(path: string, settings: Settings, dryRun = false): Promise<ImportReport> {
  // Opening a store creates its folder, so a dry run on a missing one uses a temporary folder.
  if (dryRun && !existsSync(settings.dataPath))
    return inScratchFolder((dataPath) => importFrom(path, { ...settings, dataPath }, true));
  const current = localCaller({ ...settings, project: undefined }).project;
  return withStore("import", settings, async (knowledge) =>
    importEntries(knowledge, await readSource(path, knowledge.options), {
      dryRun,
      current,
      project: settings.project,
    }),
  );
}

export function importText(
  { format, imported, existing, in_checkout, projects, rules, skipped }: ImportReport,
  dryRun = false,
): string {
  const lines = [
    `${dryRun ? "Would import" : "Imported"} ${plural(imported, "entry", "entries")} (${format}).`,
    existing > 0 && `Already there: ${existing}.`,
    in_checkout &&
      `Of those, only this checkout has ${in_checkout}; to copy them too, import from outside it.`,
    projects.length > 0 && `New projects: ${projects.join(", ")}.`,
    rules &&
      `These are pinned or hold commands back; unpin or forget any that you do not want: ${rules.join("; ")}.`,
    skippedText(skipped),
  ];
  return printable(lines.filter(Boolean).join("\n"));
}

export async function runExport({ settings, positionals, print }: Invocation): Promise<undefined> {
  const [file = "-", extra] = positionals;
  if (extra !== undefined) throw invalid('export takes one file at most; see "inkwell export --help".');
  if (file === "-") {
    const { skipped } = await withStore("export", settings, (knowledge) =>
      exportEntries(knowledge, toStdout),
    );
    if (skipped.length) await write(process.stderr, `${printable(skippedText(skipped))}\n`);
    return;
  }
  const path = expandPath(file);
  const report = await withStore("export", settings, (knowledge) => exportToFile(knowledge, path));
  const summary = `Exported ${plural(report.exported, "entry", "entries")} to ${path}.`;
  await print({ ...report, path }, () => printable(`${summary}\n${skippedText(report.skipped)}`.trim()));
}

/** Rejects on a write error, so that a truncated export does not look complete. */
function toStdout(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout
      .on("error", () => {})
      .write(text, (error) => (error ? reject(unwritable("The output", error)) : resolve()));
  });
}

/** Writes a temporary file and renames it, so that a failure keeps the previous export. */
async function exportToFile(knowledge: Knowledge, given: string) {
  const path = realOrGiven(given);
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw invalid(`${given} is not a file; name one, or leave it out to write to stdout.`);
    await using file = await open(temporary, "w", 0o600);
    const report = await exportEntries(knowledge, (text) => file.appendFile(text));
    await file.sync();
    renamePath(temporary, path);
    return report;
  } catch (error) {
    removePath(temporary, { force: true });
    throw isSystemError(error) ? unwritable(given, error) : error;
  }
}

function unwritable(what: string, error: unknown): InkwellError {
  return ioError(
    `${what} cannot be written (${systemCode(error) ?? messageOf(error)}); choose another place.`,
  );
}

async function withStore<T>(
  command: string,
  settings: Settings,
  job: (knowledge: Knowledge) => Promise<T>,
): Promise<T> {
  if (settings.url)
    throw invalid(`${command} works on a folder; leave out --url, and run it where the server's folder is.`);
  await using store = await openOwnStore(settings, { longLived: false, progress: progressBar() });
  store.knowledge.refuseIfAway();
  return await job(store.knowledge);
}

const NAMED = 10;

function skippedText(skipped: Skip[]): string {
  const groups = [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, skips]) => {
    const more = skips.length > NAMED ? [`and ${skips.length - NAMED} more; --json lists them all`] : [];
    const paths = [...skips.slice(0, NAMED).map(({ path }) => path), ...more];
    return `Skipped ${skips.length}: ${reason}.\n${indent(paths.join("\n"))}`;
  });
  return groups.join("\n");
}
