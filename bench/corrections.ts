// Whether `may_replace` and `newer` speak for a correction, and are silent otherwise.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { BINARY } from "../tests/harness/server.ts";
import { measureDrift, WAYS } from "./corrections/drift.ts";
import { measureHistory, measureTasks, measureVault } from "./corrections/true-notes.ts";
import { scratchFolder } from "./support/measure.ts";

const USAGE = `Usage: bun bench/corrections.ts [options] [<folder of a drift set>] [-- <inkwell flags>]
  --way <way>           how a correction is written: ${WAYS.join(", ")}
  --downloads <folder>  keep the drift set's packages there
  --history <folder>    a history set
  --clones <folder>     has a clone of each of its repositories, for the notes' evidence
  --tasks <folder>      has a notes.jsonl of what agents stored from conversations
  --vault <folder>      may be repeated
  --commands            a process for each call, in place of one MCP session
  --program <file>      another build`;

const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
const { values: options, positionals } = parseArgs({
  args: process.argv.slice(2, end),
  allowPositionals: true,
  options: {
    way: { type: "string", default: "later" },
    downloads: { type: "string" },
    history: { type: "string" },
    clones: { type: "string" },
    tasks: { type: "string" },
    vault: { type: "string", multiple: true, default: [] },
    commands: { type: "boolean", default: false },
    program: { type: "string", default: BINARY },
  },
});
const [drift] = positionals;
const way = WAYS.find((name) => name === options.way);
if (!way || !(drift || options.history || options.tasks || options.vault.length)) {
  console.error(USAGE);
  process.exit(1);
}

const setup = {
  command: [resolve(options.program), ...process.argv.slice(end + 1)],
  asCommands: options.commands,
};
if (drift) await measureDrift(drift, setup, way, options.downloads ?? scratchFolder());
if (options.history) await measureHistory(options.history, setup, options.clones);
if (options.tasks) await measureTasks(options.tasks, setup);
for (const vault of options.vault) await measureVault(vault, setup);
