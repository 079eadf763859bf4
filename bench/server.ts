// bun bench/server.ts [rate] [soak] [teams] [--scale 0.1]
import { parseArgs } from "node:util";
import { rate } from "./server/rate.ts";
import { soak } from "./server/soak.ts";
import { teams } from "./server/teams.ts";
import { printMachine } from "./support/measure.ts";

const { values, positionals } = parseArgs({
  options: { scale: { type: "string", default: "1" } },
  allowPositionals: true,
});

printMachine();
for (const [name, part] of Object.entries({ rate, soak, teams }))
  if (positionals.length === 0 || positionals.includes(name)) await part(Number(values.scale));
