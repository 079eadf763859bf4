import { readSync, writeSync } from "node:fs";
import { handshakeReply } from "./handshake.ts";

/** What was read from stdin before the SDK took over. */
export interface EarlyInput {
  bytes: Buffer;
  /** The request among them that has had its answer. */
  answered?: string | number;
}

/** Waits for the client's first words, and answers them if they are the handshake. Streams would take as long to load as all the rest. */
export function answerHandshake(): EarlyInput {
  const buffer = Buffer.alloc(64 * 1024);
  let bytes = buffer.subarray(0, 0);
  try {
    bytes = buffer.subarray(0, readSync(0, buffer));
    const reply = handshakeReply(bytes.toString("utf8", 0, Math.max(0, bytes.indexOf("\n"))));
    // A reply is shorter than an empty pipe holds, so it is written whole.
    if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
    return { bytes, answered: reply?.id };
  } catch {
    // A stdin that does not block has nothing yet; the SDK answers when it has.
    return { bytes };
  }
}
