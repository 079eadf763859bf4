import { type ErrorCode, HTTP_STATUS, InkwellError, invalid, ioError, messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { LIMITS, requestTooLarge } from "../base/limits.ts";
import { streamLines } from "../base/lines.ts";
import { isLoopbackUrl } from "../base/loopback.ts";
import { clip } from "../base/text.ts";
import { isTooOld, VERSION, VERSION_HEADER } from "../base/version.ts";
import { fetchDirect } from "../runtime/fetch-direct.ts";
import { serverAddress } from "./address.ts";
import { AuthFolder } from "./auth-folder.ts";
import { PROOF_PATH, proofOf, TOKEN_HEADER, tokenOf } from "./proof.ts";

export interface Remote {
  url: string;
  key: string | undefined;
  /** The environment variable that sets `key`, for error messages. */
  keyVariable: string;
  /** Set if the server may be one of the user's own, with the automatic key. */
  authFolder?: AuthFolder;
  /** The server's, if its last answer gave one that is recent enough. */
  version?: string;
}

export interface RemoteRequest {
  path: string;
  /** If set, the method is POST. */
  body?: unknown;
  headers?: Record<string, string>;
  timeoutMs?: number;
  /** It is safe to send before the server's version is known. */
  onlyReads?: boolean;
  /** Gets each event of a streamed answer as it arrives. The last one is the answer. */
  onEvent?(event: Record<string, unknown>): void;
}

const TIMEOUT_MS = 30_000;

export function remoteOf(
  url: string,
  settings: { apiKey?: string; authPath: string; noAuth: boolean },
): Remote {
  const folder = new AuthFolder(settings.authPath);
  const key = folder.chosenKey(settings.apiKey);
  const mayBeOwn = !key && !settings.noAuth && isLoopbackUrl(url);
  return { url, key, keyVariable: "INKWELL_API_KEY", authFolder: mayBeOwn ? folder : undefined };
}

/** The address at which the user's own server must answer, if one has used that port. */
export function ownServerOf({ url, authFolder }: Remote): string | undefined {
  const recorded = authFolder?.recordedServer(url);
  // localhost stands for two addresses, and someone else may listen on the other.
  return recorded && (new URL(url).hostname === "localhost" ? recorded : serverAddress(url));
}

/** Sends one request to an Inkwell server. Its errors are rethrown as if they had happened locally. */
export async function ask<T>(remote: Remote, request: RemoteRequest): Promise<T> {
  const own = ownServerOf(remote);
  const url = own ?? serverAddress(remote.url);
  const server = { ...remote, url };
  // For every request, since the port can change hands at any time.
  const token = own && { [TOKEN_HEADER]: await tokenAfterProof(server, request) };
  if (!request.onlyReads && !remote.version) await refuseOldServer(server, request);
  const { status, headers, answer } = await exchange(server, {
    ...request,
    headers: { ...request.headers, ...token },
  });
  const version = headers.get(VERSION_HEADER);
  remote.version = version && !isTooOld(version) ? version : undefined;
  if (answer && !remote.version) await refuseOldServer(server, request);
  if (answer && status === 200) return answer as T;
  const { error, code, detail: _, problem, ...details } = answer ?? {};
  if (code === "unauthorized") {
    const cause = remote.key ? `refused the key (${problem ?? error})` : "needs a key";
    throw new InkwellError(code, `The server at ${url} ${cause}; set ${remote.keyVariable} to a valid one.`);
  }
  if (typeof error === "string" && Object.hasOwn(HTTP_STATUS, String(code)))
    throw new InkwellError(code as ErrorCode, error, details);
  const moved = headers.get("location");
  throw ioError(
    moved
      ? `${url} redirects to ${clip(moved, 200)}, where the key is not sent; pass the server's own address as --url.`
      : `${url} answered ${status}, but not as Inkwell does; check --url, and that the server behind it is up.`,
  );
}

/** Every version gives its number at `/health`, whereas an old one, or a proxy, may leave out the header. */
async function refuseOldServer(remote: Remote, { timeoutMs }: RemoteRequest): Promise<void> {
  const { version } = (await exchange(remote, { path: "/health", timeoutMs })).answer ?? {};
  if (typeof version === "string" && isTooOld(version))
    throw invalid(
      `The server at ${remote.url} is Inkwell ${clip(version, 40)}, too old for this ${VERSION}; upgrade the server and restart it.`,
    );
}

async function tokenAfterProof(remote: Remote, { timeoutMs }: RemoteRequest): Promise<string> {
  const { url, authFolder } = remote;
  const key = authFolder?.readKey();
  if (!key)
    throw new InkwellError(
      "unauthorized",
      `The key in ${authFolder?.keyPath} is gone or cannot be read; restart the server at ${url} to make a new one.`,
    );
  const challenge = crypto.randomUUID();
  const { answer } = await exchange(remote, { path: `${PROOF_PATH}?challenge=${challenge}`, timeoutMs });
  const run = String(answer?.run);
  if (answer?.proof === proofOf(key, url, run, challenge)) return tokenOf(key, run);
  throw new InkwellError(
    "unauthorized",
    `What listens at ${url} did not prove that it is your Inkwell server, so nothing was sent; restart yours and use the address that it prints, or for a server that you trust, set INKWELL_API_KEY to its key or pass --no-auth.`,
  );
}

async function exchange({ url, key, keyVariable }: Remote, request: RemoteRequest) {
  const { path, timeoutMs = TIMEOUT_MS } = request;
  const body = request.body === undefined ? undefined : JSON.stringify(request.body);
  if (body && Buffer.byteLength(body) > LIMITS.requestBytes) throw requestTooLarge();
  // Check it here, because fetch's own error for an invalid header would quote the key.
  if (key && /[^ -~]/.test(key.trim()))
    throw invalid(`${keyVariable} holds a character that no key has; copy the key again.`);
  const signal = AbortSignal.timeout(timeoutMs);
  const headers = {
    "user-agent": `inkwell/${VERSION}`,
    ...(body && { "content-type": "application/json" }),
    ...(key && { authorization: `Bearer ${key.trim()}` }),
    ...request.headers,
  };
  try {
    const method = body ? "POST" : "GET";
    const send = isLoopbackUrl(url) ? fetchDirect : fetch;
    const response = await send(url + path, { method, headers, body, signal, redirect: "manual" });
    return { status: response.status, headers: response.headers, answer: await answerOf(response, request) };
  } catch (error) {
    throw ioError(
      signal.aborted
        ? `The server at ${url} did not answer within ${timeoutMs / 1000} s; a write may still have gone through, so look before you repeat it.`
        : `The server at ${url} cannot be reached (${messageOf(error)}); check --url, and that the server is running.`,
    );
  }
}

async function answerOf(response: Response, { onEvent }: RemoteRequest) {
  if (response.headers.get("content-type") !== "text/event-stream" || !response.body)
    return parse(await response.text());
  let last: ReturnType<typeof parse>;
  for await (const line of streamLines(response.body)) {
    if (!line.startsWith("data: ")) continue;
    last = parse(line.slice("data: ".length));
    if (last) onEvent?.(last);
  }
  return last;
}

function parse(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return typeof value === "object" && value ? (value as Record<string, unknown>) : undefined;
}
