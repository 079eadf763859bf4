import { invalid } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import { plural } from "../base/text.ts";
import { BUILT_IN_SCHEMA } from "../entry/schema.ts";
import { parseArguments } from "../operations/parameters.ts";
import { sync, syncOf } from "../operations/sync.ts";
import { planAdoption } from "../sync/adopt.ts";
import { openOwnStore } from "../wiring/service.ts";
import { flagValue, type Invocation } from "./command.ts";
import { askYesNo } from "./question.ts";
import { fieldsText } from "./readable.ts";
import { printable, printableDeep, progressBar, table, write } from "./terminal.ts";

/** `sync --adopt`: lists the local entries that the routes would share, moves them, and syncs. */
export async function runAdopt(invocation: Invocation): Promise<undefined> {
  const given = { direction: flagValue(invocation, "direction") ?? invocation.positionals[0] };
  const { direction = "both" } = parseArguments(sync.name, sync.parameters(BUILT_IN_SCHEMA), given);
  await using store = await openOwnStore(invocation.settings, { longLived: false, progress: progressBar() });
  await store.knowledge.refresh();
  const { moves, kept } = planAdoption(store.knowledge, syncOf(store).routes);
  const rows = [
    ...moves.map(({ repo, path, title }) => [`to ${repo}`, path, title]),
    ...kept.map(({ path, reason }) => ["stays", path, reason]),
  ];
  await write(process.stderr, `${printable(table(rows)) || "No local entry matches a route."}\n`);
  const question = `Share ${plural(moves.length, "entry", "entries")}?`;
  // Without a terminal, passing the flag counts as consent.
  if (moves.length && process.stdin.isTTY && !(await askYesNo(question, process.stderr)))
    throw invalid("Nothing was moved; answer y to share the listed entries.");
  await syncOf(store).adopt(moves);
  const result = await syncOf(store).run(direction);
  await invocation.print({ ...result, adopted: moves, ...sparse({ kept }) }, () =>
    fieldsText(printableDeep({ adopted: moves.length, ...result })),
  );
}
