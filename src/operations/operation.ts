import type * as z from "zod/mini";
import type { Progress } from "../base/async.ts";
import type { Schema } from "../entry/schema.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import type { Sync } from "../sync/sync.ts";
import type { ArgumentsOf, Parameters } from "./parameters.ts";

export interface Store {
  knowledge: Knowledge;
  /** Absent unless entries are shared through git. */
  sync?: Sync;
  close(): Promise<void>;
}

export interface Context extends Store {
  caller: Caller;
  /** Set when a person waits at a terminal for the work to end, or an MCP client asked for progress. */
  progress?: Progress;
}

/** Defined once; the tool, the subcommand, the route and the reference page all come from it. */
export interface Operation<
  Name extends string = string,
  P extends Parameters = Parameters,
  O extends z.ZodMiniType<object> = z.ZodMiniType<object>,
> {
  name: Name;
  /** One line, for people. */
  summary: string;
  /** For agents. Without one it is no MCP tool. */
  description?(schema: Schema): string;
  parameters(schema: Schema): P;
  /** The arguments that the subcommand takes without a flag. */
  positional?: string[];
  /** The result. Its type, the reference page and OpenAPI all come from this. */
  output(): O;
  /** Command lines, without the leading `inkwell`. */
  examples: string[];
  /** `destroys` where a change cannot be undone. */
  effect: "reads" | "writes" | "destroys";
  idempotent?: boolean;
  /** It goes through the whole store, so a remote call waits longer for it. */
  isSlow?: boolean;
  /** Agents should call it unprompted, so a client must not defer loading its schema. */
  isAlwaysLoaded?: boolean;
  /** The past answers it, on the caller's machine. `run` only refuses it, for a network server. */
  isClientSide?: boolean;
  /** No MCP client may call it, even by its name. */
  isForPeople?: boolean;
  /** It talks to other machines. */
  openWorld?: boolean;
  /** For an operation that writes only with certain arguments. */
  writesWith?(args: ArgumentsOf<P>): boolean;
  /** Whether a call that may write did change entries. By default it did, unless its `action` is `unchanged`. */
  hasWritten?(result: z.output<O>): boolean;
  /** Whether this store offers it; every store does by default. */
  isOffered?(store: Store): boolean;
  run(args: ArgumentsOf<P>, context: Context): Promise<z.output<O>>;
}

export function defineOperation<Name extends string, P extends Parameters, O extends z.ZodMiniType<object>>(
  operation: Operation<Name, P, O>,
): Operation<Name, P, O> {
  return operation;
}
