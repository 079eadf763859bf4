// Inkwell inside the test's process: the code of the executable, without the cost of starting it.
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Queue } from "../../src/base/async.ts";
import { toFailure } from "../../src/base/errors.ts";
import { GLOBAL_OPTIONS, parseArgv } from "../../src/cli/argv.ts";
import { runCommandLine } from "../../src/cli/run.ts";
import { readSettings } from "../../src/settings/settings.ts";
import { localCaller, openService } from "../../src/wiring/service.ts";

const turns = new Queue();

/** Lends `job` the process's working folder, and replaces these properties of `process` meanwhile. Jobs take turns. */
function withProcess(cwd, properties, job) {
  return turns.run(async () => {
    const folder = process.cwd();
    const own = Object.keys(properties).map((name) => [name, process[name]]);
    process.chdir(cwd);
    Object.assign(process, properties);
    try {
      return await job();
    } finally {
      Object.assign(process, Object.fromEntries(own));
      process.chdir(folder);
    }
  });
}

const settingsOf = (args, env) => readSettings(parseArgv(args, GLOBAL_OPTIONS, "inkwell --help").flags, env);

/** Runs a command line to its end. */
export async function commandInProcess(args, { cwd, env, input }) {
  const [stdout, stderr] = [new PassThrough().setMaxListeners(0), new PassThrough()];
  const output = [text(stdout), text(stderr)];
  const streams = { stdin: Readable.from([input]), stdout, stderr };
  const status = await withProcess(cwd, { env, ...streams }, () => runCommandLine(args, env));
  for (const stream of [stdout, stderr]) stream.end();
  return { stdout: await output[0], stderr: await output[1], status };
}

/** Opens the store as a stdio server in `cwd` would, behind the `callTool` and `close` of an MCP client. */
export async function clientInProcess(args, { cwd }) {
  const settings = settingsOf(args, {});
  const service = await openService(settings, { longLived: true, folder: cwd, log: console.error });
  const reply = (value, isError) => ({ content: [{ type: "text", text: JSON.stringify(value) }], isError });
  let closing;
  return {
    callTool: ({ name, arguments: given }) =>
      service.call(name, JSON.parse(JSON.stringify(given)), localCaller(settings, "test-client", cwd)).then(
        (result) => reply(result, false),
        (error) => reply(toFailure(error), true),
      ),
    close: () => (closing ??= service.close()),
  };
}

/** Starts the network server that `args` describe, and returns its address and the function that stops it. */
export async function serverInProcess(args, { cwd, env }) {
  const { serveNetwork } = await import("../../src/cli/serve-network.ts");
  const [listening, stopping] = [Promise.withResolvers(), Promise.withResolvers()];
  // Its lines on starting and stopping are dropped, and it gets none of the test runner's signals.
  const quietly = (job) =>
    withProcess(cwd, { env, stderr: new PassThrough().resume(), once: () => process }, job);
  let serving;
  const { url, dashboardUrl } = await quietly(() => {
    serving = serveNetwork(settingsOf(args, env), (server) => {
      listening.resolve(server);
      return stopping.promise;
    });
    return Promise.race([listening.promise, serving]);
  });
  const stop = () =>
    quietly(() => {
      stopping.resolve();
      return serving;
    });
  return { url: url ?? dashboardUrl, stop };
}
