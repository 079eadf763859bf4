import type { Progress } from "../base/async.ts";
import { fromFailure, ioError } from "../base/errors.ts";
import { ask, type Remote, type RemoteRequest } from "./connection.ts";

// For what the HTTP API does not offer: the list of tools, and progress.

type Options = Omit<RemoteRequest, "path" | "body">;

export async function askOverMcp<T>(
  remote: Remote,
  method: string,
  params: object,
  options: Options,
): Promise<T> {
  const { result } = await ask<{ result?: T }>(remote, {
    ...options,
    path: "/mcp",
    body: { jsonrpc: "2.0", id: 1, method, params },
    headers: { ...options.headers, accept: "application/json, text/event-stream" },
  });
  if (result) return result;
  throw ioError(`${remote.url} gave no result for ${method}; check that --url names an Inkwell server.`);
}

export async function callWithProgress<T>(
  remote: Remote,
  call: { name: string; arguments: unknown },
  report: Progress,
  options: Options,
): Promise<T> {
  // The server's count runs on through its tasks, whereas `report` takes each from zero.
  let task = { name: "", start: 0, end: 0 };
  const onEvent = ({ method, params }: Record<string, unknown>) => {
    if (method !== "notifications/progress") return;
    const { message, progress, total } = params as { message: string; progress: number; total: number };
    task = { name: message, start: message === task.name ? task.start : task.end, end: total };
    report(message, progress - task.start, total - task.start);
  };
  const { content, isError } = await askOverMcp<{ content: [{ text: string }]; isError?: boolean }>(
    remote,
    "tools/call",
    { ...call, _meta: { progressToken: 1 } },
    { ...options, onEvent },
  );
  const value = JSON.parse(content[0].text);
  if (!isError) return value;
  throw fromFailure(value);
}
