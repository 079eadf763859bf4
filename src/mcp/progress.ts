import { SdkError, type ServerContext } from "@modelcontextprotocol/server";
import type { Progress } from "../base/async.ts";
import { causeOf } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";

const INTERVAL_MS = 100;

/** Sends a call's progress to a client that asked for it. MCP's count must only rise, so the tasks add up. */
export function progressOf({ mcpReq }: ServerContext): Progress | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let current = { task: "", start: 0, end: 0 };
  let sent = { progress: -1, at: -Infinity };
  return (task, done, total) => {
    const start = task === current.task ? current.start : current.end;
    current = { task, start, end: start + total };
    const [progress, at] = [start + done, performance.now()];
    if (progress <= sent.progress || (done < total && at < sent.at + INTERVAL_MS)) return;
    sent = { progress, at };
    const params = { progressToken, progress, total: current.end, message: task };
    // The work goes on if the client has left.
    mcpReq.notify({ method: "notifications/progress", params }).catch((error) => {
      if (!(error instanceof SdkError)) stderrLog("warn", "Progress could not be sent", causeOf(error));
    });
  };
}
