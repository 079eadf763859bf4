import { invalid } from "../../base/errors.ts";
import { BUILT_IN_SCHEMA } from "../../entry/schema.ts";
import type { Caller } from "../../knowledge/projects/index.ts";
import type { Past } from "../../past/index.ts";
import type { Operation } from "../operation.ts";
import { type ArgumentsOf, type Parameters, parseArguments } from "../parameters.ts";
import type { Service } from "../service.ts";

/** A call on its way to the entries' service. */
export interface Call {
  given: Record<string, unknown>;
  caller: Caller;
  entries: Service;
  /** None outside a checkout. */
  past(): Promise<Past | undefined>;
  /** How long it may wait for the past to be read. By default, to the end. */
  waitMs?: number;
}

export async function pastOrRefusal({ past }: Call): Promise<Past> {
  const found = await past();
  if (found) return found;
  throw invalid("The past is that of a git repository, and there is none here; work inside its checkout.");
}

const known = new Map<string, Parameters>();

/** Checks the named arguments. The others are left to the entries' service, which knows the store's own types. */
export function argumentsIn<P extends Parameters, Name extends keyof P & string>(
  operation: Pick<Operation<string, P>, "name" | "parameters">,
  { given }: Pick<Call, "given">,
  names: Name[],
): Pick<ArgumentsOf<P>, Name> {
  const all = known.get(operation.name) ?? operation.parameters(BUILT_IN_SCHEMA);
  known.set(operation.name, all);
  const pick = (from: Record<string, unknown>) => Object.fromEntries(names.map((name) => [name, from[name]]));
  return parseArguments(operation.name, pick(all) as P, pick(given));
}
