import { invalid, ioError, toolError } from "../../base/errors.ts";
import { tooLarge } from "../../base/limits.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { dismissalOf, dismissalsPath, isTooLarge, readDismissals } from "../../store/dismissals.ts";
import { DurableWriter } from "../../store/durable.ts";
import { pathInRoot } from "../../store/root.ts";
import { explain } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";

/** Confirming a source cannot renew a record in it, so its present findings are dismissed instead. */
export async function dismissFindings(knowledge: Knowledge, entry: Entry, caller: Caller, reason?: string) {
  const { memory, options } = knowledge;
  const path = pathInRoot(entry.key);
  if (!memory?.isWritable)
    throw invalid('This checkout has no .inkwell/ to keep that in; run "inkwell init".');
  if (isTooLarge(memory.folder)) throw tooLarge(".inkwell/dismissed.txt", "2 MB", "delete its old lines");
  const doubts = await knowledge.doubts.about([entry], { ...caller, checkWaitMs: 60_000 });
  const [unchecked] = doubts.of(entry, "unchecked");
  if (unchecked?.reason === "git_failed") throw ioError(`Nothing was dismissed. ${unchecked.detail}`);
  const because = doubts.of(entry, "gone").map(({ cause }) => cause);
  if (because.length > 0 && !reason?.trim())
    throw toolError(
      "invalid",
      `Nothing was dismissed, since ${explain({ because })}`,
      "correct the file, or give a reason why it still holds",
    );
  const lines = [
    ...(doubts.staleOf(entry)?.because ?? []).flatMap(({ ref }) =>
      ref ? dismissalOf(path, "gone", ref) : [],
    ),
    ...doubts.of(entry, "changed").map(({ finding }) => dismissalOf(path, "changed", finding.ref)),
  ];
  if (lines.length > 0) {
    await knowledge.write(() => {
      const all = [...readDismissals(memory.folder).union(new Set(lines))].sort();
      return new DurableWriter(options.layout.state).write(
        dismissalsPath(memory.folder),
        Buffer.from(`${all.join("\n")}\n`),
      );
    });
  }
  return { ...named(entry), action: "confirmed", version: entry.version };
}
