// Searching a repository's past, and learning from it.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { measureFirstRead, measureLessons, measureOverhead, realScene } from "./past/real.ts";
import { measureTasks } from "./past/tasks.ts";
import { printMachine, scratchFolder } from "./support/measure.ts";

const USAGE = `Usage: bun bench/past.ts [options] <data folder> [-- <inkwell flags>]
  --tasks <repository> --code <repository>  clones of vectorize-io/sde-bench and mahmoud/boltons
  --conversations <repository>              a clone of entireio/cli, with its branch entire/checkpoints/v1
  --only <lessons|first-read|overhead>      parts of the run on conversations; may be repeated
  --keep <folder>                           keep the checkouts and their vectors there between runs`;

const [, , ...argv] = process.argv;
const flags = argv.includes("--") ? argv.splice(argv.indexOf("--")).slice(1) : [];
const { values: options, positionals } = parseArgs({
  args: argv,
  allowPositionals: true,
  options: {
    tasks: { type: "string" },
    code: { type: "string" },
    conversations: { type: "string" },
    only: { type: "string", multiple: true, default: ["lessons", "first-read", "overhead"] },
    keep: { type: "string" },
  },
});
const [data] = positionals;
if (!data || !((options.tasks && options.code) || options.conversations)) {
  console.error(USAGE);
  process.exit(1);
}

const folder = resolve(options.keep ?? scratchFolder());
printMachine();
if (options.tasks && options.code)
  await measureTasks(folder, join(data, "tasks"), options.tasks, options.code, flags);
if (options.conversations) {
  const [scene, labels] = [realScene(folder, options.conversations), join(data, "history/entire")];
  if (options.only.includes("lessons")) await measureLessons(scene, labels, flags);
  if (options.only.includes("first-read")) await measureFirstRead(scene, folder);
  if (options.only.includes("overhead")) await measureOverhead(scene, folder, labels);
}
process.exit(0);
