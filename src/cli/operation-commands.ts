import { text as readAll } from "node:stream/consumers";
import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { BUILT_IN_SCHEMA } from "../entry/schema.ts";
import { OPERATIONS, type Output } from "../operations/index.ts";
import type { Operation } from "../operations/operation.ts";
import type { Parameter, Parameters } from "../operations/parameters.ts";
import { flagName } from "../settings/flags.ts";
import { localCaller, openService } from "../wiring/service.ts";
import type { Command, Invocation, Option } from "./command.ts";
import { readable } from "./readable.ts";
import { printableDeep, progressBar } from "./terminal.ts";

export function operationCommands(name?: string): Command[] {
  return OPERATIONS.filter((operation) => !name || operation.name === name).map((operation) => {
    const { summary, examples, positional = [] } = operation;
    const parameters = operation.parameters(BUILT_IN_SCHEMA);
    const options = Object.entries(parameters).map(([key, parameter]) => [
      flagName(key),
      optionOf(key, parameter),
    ]);
    return {
      name: operation.name,
      summary,
      examples,
      usage: positional.map((key) => (parameters[key]?.required ? `<${key}>` : `[${key}]`)).join(" "),
      options: Object.fromEntries(options),
      run: (invocation) => run(operation, parameters, invocation),
    };
  });
}

function optionOf(
  key: string,
  { schema, placeholder, help: description = schema.description }: Parameter<unknown>,
): Option {
  const placeholders = { string: "text", integer: "n", array: "a,b", boolean: undefined };
  const help = [
    description,
    schema.default && `default ${schema.default}`,
    key === "content" && "- reads stdin",
    schema.type === "array" && placeholder && "repeat it for each",
  ];
  return {
    placeholder: schema.enum?.join("|") ?? placeholder ?? placeholders[schema.type],
    help: help.filter(Boolean).join("; "),
  };
}

async function run(operation: Operation, parameters: Parameters, invocation: Invocation): Promise<number> {
  const args = await argumentsOf(operation, parameters, invocation);
  // On a read `--project` is only a filter: an unknown name must be an error, not a new project.
  const isFilter = operation.effect === "reads" && invocation.flags.has("project") && "project" in parameters;
  const caller = localCaller({ ...invocation.settings, ...(isFilter && { project: undefined }) }, "cli");
  await using service = closing(
    await openService(invocation.settings, { longLived: false, progress: progressBar() }),
  );
  let result: object = await service.call(operation.name, args, caller);
  if (operation.name === "check" && invocation.settings.url) {
    const { withCheckoutsOwn } = await import("./check-beside-server.ts");
    result = await withCheckoutsOwn(result as Output<"check">, args, invocation.settings, caller);
  }
  await invocation.print(result, () => readable(operation.name, printableDeep(result)));
  return "success" in result && !result.success ? 1 : 0;
}

async function argumentsOf(
  { name, positional = [] }: Operation,
  parameters: Parameters,
  { flags, positionals }: Invocation,
) {
  const args: Record<string, unknown> = {};
  for (const [key, { split }] of Object.entries(parameters)) {
    const values = flags.get(flagName(key));
    if (values) args[key] = split ? values.flatMap(split) : values.at(-1);
  }
  const open = positional.filter((key) => !(key in args) && !(`${key}s` in args));
  const values = open[0] === "query" && positionals.length ? [positionals.join(" ")] : positionals;
  for (const [i, value] of values.entries()) {
    const key = open[i];
    if (!key)
      throw invalid(
        `"${clip(value, 60)}" is one argument too many; quote text that has spaces, or see "inkwell ${name} --help".`,
      );
    args[key] = value;
  }
  if (args.content === "-") args.content = (await readAll(process.stdin)).replace(/^\ufeff|\r?\n$/g, "");
  return args;
}
