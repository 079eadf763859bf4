// Tries a registered server as a client would. Each function gives the server's version, or throws what went wrong.
import { execFile } from "node:child_process";
import { ioError, messageOf, systemCode } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { isLoopbackUrl } from "../base/loopback.ts";
import { clip, collapse } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { fetchDirect } from "../runtime/fetch-direct.ts";
import type { Launch } from "./clients.ts";
import { valueAt } from "./syntax.ts";

const TIMEOUT_MS = 30_000;

const message = (fields: object) => JSON.stringify({ jsonrpc: "2.0", ...fields });

const HELLO = message({
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "inkwell-setup-check", version: VERSION },
  },
});

/** A server greets before it has opened its store, or reached the one behind `--url`. */
const READ = message({ id: 2, method: "tools/call", params: { name: "list", arguments: { limit: 1 } } });

export async function probeStdio({ command, args, env }: Launch): Promise<string> {
  const { stdout, cause } = await new Promise<{ stdout: string; cause: string }>((resolve) => {
    const options = { env: { ...process.env, ...env }, timeout: TIMEOUT_MS, killSignal: "SIGKILL" as const };
    const child = execFile(command, args, options, (error, stdout, stderr) => {
      const cause = error?.killed
        ? `no answer within ${TIMEOUT_MS / 1000} s`
        : systemCode(error) === "ENOENT"
          ? `${command} does not exist`
          : stderr.trim().split("\n").at(-1) || systemCode(error) || "it ended without an answer";
      resolve({ stdout, cause });
    });
    const lines = [HELLO, message({ method: "notifications/initialized" }), READ];
    child.stdin?.on("error", () => {}).end(`${lines.join("\n")}\n`);
  });
  const [hello, read] = [answerIn(stdout, 1), answerIn(stdout, 2)];
  if (!hello || !read) throw failure(valueAt(hello, ["error", "message"]) ?? cause);
  if (!valueAt(read, ["result"])) throw failure(valueAt(read, ["error", "message"]));
  if (!valueAt(read, ["result", "isError"])) return versionIn(hello);
  const text = String(valueAt(read, ["result", "content", 0, "text"]));
  throw failure(valueAt(parseJson(text), ["error"]) ?? text);
}

export async function probeHttp(url: string, key: string | undefined): Promise<string> {
  // The error of `fetch` would quote it.
  if (key && /[^ -~]/.test(key)) throw failure("its key holds a character that no key has");
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const ask = async () => {
    const send = isLoopbackUrl(url) ? fetchDirect : fetch;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await send(url, { method: "POST", headers, body: HELLO, redirect: "manual", signal });
    return { status: response.status, text: await response.text() };
  };
  const { status, text } = await ask().catch((error) => {
    throw failure(`${url} cannot be reached (${messageOf(error)})`);
  });
  if (status === 401) throw failure(`${url} ${key ? "refuses the key" : "needs a key"}`);
  if (status !== 200) throw failure(`${url} answers with status ${status}`);
  return versionIn(answerIn(text, 1));
}

/** Among lines of JSON, or server-sent events. */
function answerIn(text: string, id: number): unknown {
  const messages = text.split("\n").map((line) => parseJson(line.replace(/^data:/, "")));
  return messages.find((one) => valueAt(one, ["id"]) === id && !valueAt(one, ["method"]));
}

function versionIn(hello: unknown): string {
  const [name, version] = ["name", "version"].map((key) => valueAt(hello, ["result", "serverInfo", key]));
  if (!/inkwell/i.test(String(name))) throw failure("what answers is not Inkwell");
  return clip(String(version), 40);
}

const failure = (cause: unknown) => ioError(clip(collapse(String(cause)), 400).replace(/\.$/, ""));
