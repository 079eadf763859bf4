import { PassThrough } from "node:stream";
import { handshakeReply } from "./handshake.ts";

export interface StdioInput {
  /** All that the client sends. It never ends, since the SDK would then drop the calls in flight. */
  stream: PassThrough;
  /** Resolves when the client has gone. */
  ended: Promise<unknown>;
  /** The request that has had its answer already. */
  answered?: string | number;
}

// A client that has not spoken by then leaves time enough to load the rest.
const PATIENCE_MS = 30;

/** Starts reading stdin, and answers the handshake if it comes at once. */
export async function openStdioInput(): Promise<StdioInput> {
  const stream = new PassThrough();
  const ended = new Promise((resolve) => {
    process.stdin.on("data", (chunk) => stream.write(chunk));
    process.stdin.once("end", resolve).once("error", resolve);
    process.stdout.once("error", resolve);
  });
  const first = await new Promise<Buffer | undefined>((resolve) => {
    process.stdin.once("data", resolve);
    setTimeout(resolve, PATIENCE_MS);
  });
  const lineEnd = first?.indexOf("\n") ?? -1;
  const reply = first && lineEnd > 0 ? handshakeReply(first.toString("utf8", 0, lineEnd)) : undefined;
  if (reply) await new Promise((resolve) => process.stdout.write(`${JSON.stringify(reply)}\n`, resolve));
  return { stream, ended, answered: reply?.id };
}
