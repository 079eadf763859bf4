// The package's entry point: Inkwell as a library. See docs/library.md.
import { InkwellError, invalid, toFailure } from "./base/errors.ts";
import { InFlight } from "./base/in-flight.ts";
import type { Log } from "./base/log.ts";
import { type Input, OPERATIONS, type OperationName, type Output } from "./operations/index.ts";
import type { SERVER_FLAGS } from "./settings/server.ts";
import { type Settings, settingsFrom } from "./settings/settings.ts";
import { localCaller, openService } from "./wiring/service.ts";

export { type ErrorCode, InkwellError } from "./base/errors.ts";
export type { Input, OperationName, Output } from "./operations/index.ts";
export type * from "./search/backend.ts";
export type { BackendContext } from "./search/module-backend.ts";

type ListenerSettings = Exclude<keyof typeof SERVER_FLAGS, "url" | "apiKey" | "noAuth" | "authPath">;

/** The command line's settings, by their names in camel case. `INKWELL_*` variables are not read. */
export interface Options extends Partial<Omit<Settings, ListenerSettings>> {
  /** The folder whose repository is the current project; by default the working folder. */
  cwd?: string;
  /** The default `source` of what is written. */
  source?: string;
  /** Takes warnings from background work; by default they go to stderr. */
  log?: Log;
}

/** A method for each operation. It rejects with an `InkwellError`. */
export type Memory = {
  review(
    args: Input<"review"> & { entry_ids: string[] },
  ): Promise<Extract<Output<"review">, { reviewed: unknown }>>;
  review(args: Input<"review"> & { entry_id: string }): Promise<Extract<Output<"review">, { id: string }>>;
} & {
  [Name in OperationName]: (
    ...args: Record<never, never> extends Input<Name> ? [args?: Input<Name>] : [args: Input<Name>]
  ) => Promise<Output<Name>>;
} & {
  /** Waits for the calls under way, and saves the index. */
  close(): Promise<void>;
};

/** Opens a store. Until `close` it follows the files and embeds in the background, as a server does. */
export async function open({
  cwd = process.cwd(),
  source = "library",
  log,
  ...options
}: Options = {}): Promise<Memory> {
  const settings = settingsFrom(options);
  const service = await openService(settings, { longLived: true, log, folder: cwd }).catch(rethrow);
  const caller = localCaller(settings, source, cwd);
  const calls = new InFlight();
  let closing: Promise<void> | undefined;
  const methodFor = (name: string) => async (args?: object) => {
    if (closing) throw invalid("This memory is closed; call open again.");
    return calls.track(service.call(name, args, caller)).catch(rethrow);
  };
  const methods = Object.fromEntries(OPERATIONS.map(({ name }) => [name, methodFor(name)]));
  return { ...methods, close: () => (closing ??= calls.idle().then(() => service.close())) } as Memory;
}

function rethrow(error: unknown): never {
  const { code, error: message } = toFailure(error);
  throw error instanceof InkwellError
    ? error
    : Object.assign(new InkwellError(code, message), { cause: error });
}
