import { runCommandLine } from "./cli/run.ts";

// Exit outright: the model's worker cannot be stopped any other way while it computes.
process.exit(await runCommandLine(process.argv.slice(2), process.env));
