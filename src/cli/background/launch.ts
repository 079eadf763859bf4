import { spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { sleep } from "../../base/async.ts";
import { type Failure, fromFailure, invalid, ioError } from "../../base/errors.ts";
import { renamePath } from "../../base/held-files.ts";
import { parseJson } from "../../base/json.ts";
import { makePrivateFolder } from "../../base/private-files.ts";
import { ownCommand } from "../../runtime/own-command.ts";
import { FLAG_LIST } from "../../settings/definitions.ts";
import { flagName } from "../../settings/flags.ts";
import { holdsCredential, portableText, variableOf } from "../../settings/forwarding.ts";
import { workingFolder } from "../../wiring/checkout.ts";
import type { Invocation } from "../command.ts";
import { type BackgroundServer, LAUNCH_VARIABLE, type Launch, type ServerRecord } from "./server.ts";

const START_TIMEOUT_MS = 60_000;
const LARGEST_LOG_BYTES = 10 * 1024 * 1024;

/**
 * The explicit settings, merged over an earlier launch's. They are passed as environment variables, since any
 * user on the machine can read a command line.
 */
export function variablesFor({ settings, flags }: Invocation, earlier?: Launch): Record<string, string> {
  // The server would refuse this too, but by then a restart would have stopped the running one.
  if (settings.url)
    throw invalid(
      "--url names a server that is started on its own machine; leave out --url and INKWELL_URL.",
    );
  const chosen = FLAG_LIST.flatMap(([key, { fallback }]) => {
    const value = settings[key];
    return value !== fallback || flags.has(flagName(key))
      ? [[variableOf(key), portableText(key, value)]]
      : [];
  });
  const variables = { ...earlier?.variables, ...Object.fromEntries(chosen) };
  const missing = earlier?.secrets.find((name) => !variables[name]);
  if (missing)
    throw invalid(
      `The server was started with ${missing}, which is not kept on disk; set it again, or use stop and start to go without.`,
    );
  const isStdio = (variables.INKWELL_TRANSPORT ?? "stdio") === "stdio";
  return {
    ...variables,
    INKWELL_DATA_PATH: settings.dataPath,
    ...(isStdio && { INKWELL_TRANSPORT: "http" }),
  };
}

/** Resolves once the server listens, or rejects with the error from its log. */
export async function launch(
  server: BackgroundServer,
  variables: Record<string, string>,
  folder = workingFolder(),
): Promise<ServerRecord> {
  const log = openLog(server.logPath);
  const logStart = fstatSync(log).size;
  const [program, ...args] = ownCommand();
  const child = spawn(program, [...args, "serve", "--json"], {
    detached: true,
    stdio: ["ignore", log, log],
    env: {
      ...process.env,
      ...variables,
      // `workingFolder` reads this first. Unlike `cwd`, it may name a folder that has gone.
      CLAUDE_PROJECT_DIR: folder,
      [LAUNCH_VARIABLE]: JSON.stringify({ ...launchOf(variables), folder }),
    },
  });
  closeSync(log);
  const before = server.record?.started;
  let hasEnded = false;
  for (const event of ["exit", "error"]) child.once(event, () => (hasEnded = true));
  for (const deadline = Date.now() + START_TIMEOUT_MS; !hasEnded && Date.now() < deadline; await sleep(20)) {
    const { record } = server;
    if (record && record.pid === child.pid && record.started !== before) return record;
  }
  if (!hasEnded) child.kill();
  const lines = readFileSync(server.logPath).subarray(logStart).toString().split("\n");
  const failure = lines.map(parseJson<Failure>).find((line) => line?.code && line.error);
  throw failure ? fromFailure(failure) : ioError(`The server did not come up; see ${server.logPath}.`);
}

function launchOf(variables: Record<string, string>): Launch {
  const isSecret = ([name, value]: [string, string]) => holdsCredential(name, value);
  const entries = Object.entries(variables);
  return {
    variables: Object.fromEntries(entries.filter((entry) => !isSecret(entry))),
    secrets: entries.filter(isSecret).map(([name]) => name),
  };
}

function openLog(path: string): number {
  makePrivateFolder(dirname(path));
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES)
    renamePath(path, `${path}.1`);
  return openSync(path, "a", 0o600);
}
