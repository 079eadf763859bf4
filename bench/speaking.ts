// When the hooks speak, and whether they bring the right note whole.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { readSubjects } from "./history/subjects.ts";
import { transcriptsIn } from "./past/real.ts";
import { measureHurried, measureRealPrompts, measureTasks } from "./speaking/prompts.ts";
import { replay } from "./speaking/replay.ts";
import { printMachine, scratchFolder } from "./support/measure.ts";

const PARTS = ["hurried", "tasks", "real", "past", "replay"];
const USAGE = `Usage: bun bench/speaking.ts --clones <folder> [options] <data folder>
  --clones <folder>             has a clone of each history set's repository, under its name
  --tasks <repository>          a clone of vectorize-io/sde-bench
  --conversations <repository>  a clone of entireio/cli, with its branch entire/checkpoints/v1
  --only <${PARTS.join("|")}>  may be repeated
  --told <file>                 write there what each replayed conversation was told`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: "string" },
    tasks: { type: "string" },
    conversations: { type: "string" },
    only: { type: "string", multiple: true, default: PARTS },
    told: { type: "string" },
  },
});
const [data] = positionals;
if (!data || !options.clones) {
  console.error(USAGE);
  process.exit(1);
}

const clones = resolve(options.clones);
const wants = (part: string) => options.only.includes(part);
const subjects = [join(data, "history"), join(import.meta.dirname, "data/history")].flatMap(readSubjects);
const entire = subjects.find(({ name }) => name === "entire");
printMachine();
if (wants("hurried")) await measureHurried(subjects, clones);
if (wants("tasks") && options.tasks) await measureTasks(scratchFolder(), join(data, "tasks"), options.tasks);
if (entire && options.conversations && ["real", "past", "replay"].some(wants)) {
  const transcripts = transcriptsIn(options.conversations);
  if (wants("real")) await measureRealPrompts(entire, clones, transcripts, false);
  if (wants("past")) await measureRealPrompts(entire, clones, transcripts, true);
  if (wants("replay")) await replay(entire, clones, transcripts, options.told);
}
process.exit(0);
