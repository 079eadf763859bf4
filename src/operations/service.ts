import type { Progress } from "../base/async.ts";
import { causeOf, InkwellError, ioError, toFailure } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Schema } from "../entry/schema.ts";
import { type Caller, checkedProjectOf } from "../knowledge/projects/index.ts";
import { ensureOwnHub, refuseLooseName } from "../knowledge/write/index.ts";
import { type Input, OPERATIONS, type OperationName, type Output } from "./index.ts";
import type { Context, Operation, Store } from "./operation.ts";
import { inputSchemaOf, parseArguments } from "./parameters.ts";

export type Tool = ReturnType<typeof toolOf>;

// A name that is not known at compile time has untyped arguments; `call` validates both.
export type ArgumentsFor<Name> = Name extends OperationName ? Input<Name> : unknown;
export type ResultFor<Name> = Name extends OperationName ? Output<Name> : object;

/** The operations as every transport (CLI, MCP, HTTP) calls them, on a local store or a remote server. */
export interface Service {
  tools(): Promise<Tool[]>;
  /** Rejects with an `InkwellError`, or with a system error that `toFailure` explains. */
  call<Name extends string>(name: Name, args: ArgumentsFor<Name>, caller: Caller): Promise<ResultFor<Name>>;
  close(): Promise<void>;
}

export interface ServiceOptions {
  progress?: Progress;
  /** Runs before each call that would write, and throws to refuse it. */
  beforeWrite?(args: Record<string, unknown>): void;
}

export function localService(store: Store, { progress, beforeWrite }: ServiceOptions = {}): Service {
  const { schema } = store.knowledge.catalog;
  const offered = OPERATIONS.filter((operation) => operation.isOffered?.(store) ?? true);
  return {
    tools: async () =>
      offered
        .filter(({ description, isClientSide }) => description && !isClientSide)
        .map((operation) => toolOf(operation, schema)),
    async call<Name extends string>(name: Name, given: unknown, caller: Caller) {
      const operation = offered.find((candidate) => candidate.name === name);
      if (!operation) {
        const names = offered.map((known) => known.name).join(", ");
        throw new InkwellError(
          "not_found",
          `There is no operation "${clip(name, 60)}" here; use one of ${names}.`,
        );
      }
      const args = parseArguments(name, parametersOf(operation, schema), given);
      const mayWrite = operation.writesWith?.(args) ?? operation.effect !== "reads";
      if (mayWrite) {
        beforeWrite?.(args);
        store.knowledge.refuseIfAway();
        await refuseLooseNames(store, args, caller);
        if (store.knowledge.memory) await ensureOwnHub(store.knowledge);
      }
      const context = { ...store, caller, progress: caller.progress ?? progress };
      const result = await runOperation(operation, args, context);
      if (mayWrite) countWrite(context, operation, result);
      return result as ResultFor<Name>;
    },
    close: () => store.close(),
  };
}

/** Every write names the entries that it changes in these arguments. */
async function refuseLooseNames({ knowledge }: Store, args: Record<string, unknown>, caller: Caller) {
  const names = [args.entry_id, args.entry_ids, args.other_id, args.replaces]
    .flat()
    .filter(Boolean) as string[];
  if (names.length > 0) await knowledge.refresh();
  for (const name of names) refuseLooseName(knowledge.catalog, name, caller.project);
}

/** Runs it, and says so in the result or error if a folder of entries is away (see `FolderPresence`). */
async function runOperation(
  operation: Operation,
  args: Record<string, unknown>,
  context: Context,
): Promise<object> {
  const { knowledge } = context;
  const leftOut = await knowledge.checkouts.sparse.warningFor(checkedProjectOf(context.caller)?.checkout);
  const whyMissing = () => [...knowledge.absences().map(({ message }) => message), leftOut ?? []].flat();
  try {
    const result: { warning?: string } = await operation.run(args, context);
    const absences = whyMissing().map((message) => `Entries are missing. ${message}`);
    const problem = knowledge.memory?.sources.problem;
    if (problem) absences.push(`.inkwell/config.json: ${problem}.`);
    absences.push(...(await lossWarning(operation.name, context)));
    return absences.length
      ? { ...result, warning: [...absences, result.warning ?? []].flat().join(" ") }
      : result;
  } catch (error) {
    const failure = toFailure(error);
    if (failure.code === "not_found" && (await knowledge.findMovedFiles()))
      return runOperation(operation, args, context);
    const [absence] = failure.code === "not_found" ? whyMissing() : [];
    if (absence) throw ioError(`It may be among the entries that are missing. ${absence}`);
    const cause = causeOf(error);
    if (!cause.stack) throw error;
    knowledge.options.log("error", `${operation.name} failed`, cause);
    throw new InkwellError(failure.code, failure.error);
  }
}

/** A brief and `doctor` tell of lost writes until they are settled. Other calls do so once in a process. */
async function lossWarning(name: string, { knowledge, caller }: Context): Promise<string[]> {
  const repeats = name === "brief" || name === "doctor";
  // A hook's calls are not shown to anyone.
  if (!repeats && (caller.staysInProject || name === "recover")) return [];
  return knowledge.lostWrites.warning(checkedProjectOf(caller)?.checkout, repeats);
}

function countWrite(
  { knowledge, caller }: Context,
  operation: Operation,
  result: { id?: string; action?: string },
) {
  if (!(operation.hasWritten?.(result) ?? result.action !== "unchanged")) return;
  // Only an entry that is still there is named, so that a purge leaves no trace.
  const id = knowledge.catalog.get(result.id ?? "")?.id;
  if (!caller.lacksTools) knowledge.usage.wrote(id);
  else if (id && (result.action === "updated" || result.action === "confirmed")) knowledge.usage.reviewed(id);
}

const built = new WeakMap<Schema, Map<Operation, ReturnType<Operation["parameters"]>>>();

/** Cached per schema, since building the validators takes longer than a search. */
function parametersOf(operation: Operation, schema: Schema) {
  const known = built.get(schema) ?? new Map();
  built.set(schema, known);
  if (!known.has(operation)) known.set(operation, operation.parameters(schema));
  return known.get(operation) as ReturnType<Operation["parameters"]>;
}

export function toolOf(operation: Operation, schema: Schema) {
  const { name, effect, idempotent = effect === "reads", openWorld = false } = operation;
  return {
    name,
    description: operation.description?.(schema),
    inputSchema: inputSchemaOf(parametersOf(operation, schema)),
    annotations: {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "destroys",
      idempotentHint: idempotent,
      openWorldHint: openWorld,
    },
    ...(operation.isAlwaysLoaded && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}
