import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { attempt } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";

interface Batch {
  awaited: RequestId[];
  replies: object[];
}

/**
 * JSON-RPC with a message or a batch on each line. The SDK's own stdio transport answers neither a batch,
 * which protocol 2025-03-26 has, nor a malformed request, so their sender would wait forever.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  readonly #output: NodeJS.WritableStream;
  readonly #batches = new Set<Batch>();
  #written: Promise<unknown> = Promise.resolve();

  constructor(output: NodeJS.WritableStream) {
    this.#output = output;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    const isBatched = !("method" in message) && this.#settle(message.id, message);
    if (!isBatched) this.#write(message);
  }

  receive(line: string): void {
    if (!line.trim()) return;
    const value = parseJson(line);
    if (value === undefined)
      this.#write(
        failure(null, ProtocolErrorCode.ParseError, "The line is not JSON; send one message a line."),
      );
    else if (Array.isArray(value) && value.length > 0) this.#receiveBatch(value);
    else {
      const message = messageIn(value);
      if (message) this.#deliver(message);
      else if (!isReply(value)) this.#write(malformed(value));
    }
  }

  /** Answers a line that was not read. */
  refuse(id: RequestId | null, message: string, data: object): void {
    this.#write(failure(id, ProtocolErrorCode.InvalidRequest, message, data));
  }

  /** Resolves once every line so far has left the process, or failed to. */
  async flush(): Promise<void> {
    await this.#written;
  }

  #receiveBatch(values: unknown[]): void {
    const batch: Batch = { awaited: [], replies: [] };
    const messages: JSONRPCMessage[] = [];
    for (const value of values) {
      const message = messageIn(value);
      if (!message) batch.replies.push(malformed(value));
      else if (!isJSONRPCRequest(message)) messages.push(message);
      else if (message.params?._meta?.[PROTOCOL_VERSION_META_KEY]) {
        const cause = "This protocol version has no batches; send each request on a line of its own.";
        batch.replies.push(failure(message.id, ProtocolErrorCode.InvalidRequest, cause));
      } else {
        batch.awaited.push(message.id);
        messages.push(message);
      }
    }
    this.#batches.add(batch);
    this.#answerIfWhole(batch);
    for (const message of messages) this.#deliver(message);
  }

  #deliver(message: JSONRPCMessage): void {
    // A cancelled request gets no reply, so its batch must not wait for one.
    if ("method" in message && message.method === "notifications/cancelled")
      this.#settle(message.params?.requestId);
    this.onmessage?.(message);
  }

  /** Returns whether a batch was waiting for this request. */
  #settle(id: unknown, reply?: object): boolean {
    for (const batch of this.#batches) {
      const at = batch.awaited.indexOf(id as RequestId);
      if (at < 0) continue;
      batch.awaited.splice(at, 1);
      if (reply) batch.replies.push(reply);
      this.#answerIfWhole(batch);
      return true;
    }
    return false;
  }

  #answerIfWhole(batch: Batch): void {
    if (batch.awaited.length > 0) return;
    this.#batches.delete(batch);
    if (batch.replies.length > 0) this.#write(batch.replies);
  }

  #write(value: object): void {
    const line = `${JSON.stringify(value)}\n`;
    this.#written = new Promise((resolve) => this.#output.write(line, resolve));
  }
}

export function messageIn(value: unknown): JSONRPCMessage | undefined {
  return attempt(
    () => parseJSONRPCMessage(value),
    (error) => (error as Error).name === "ZodError",
  );
}

/** Even a malformed reply gets no answer, or two programs could trade errors forever. */
function isReply(value: unknown): boolean {
  return "error" in Object(value) || "result" in Object(value);
}

function malformed(value: unknown): object {
  const { id } = Object(value);
  return failure(
    typeof id === "string" || typeof id === "number" ? id : null,
    ProtocolErrorCode.InvalidRequest,
    'This is not a JSON-RPC message; send an object with "jsonrpc": "2.0", an id, a method and its params.',
  );
}

function failure(id: RequestId | null, code: ProtocolErrorCode, message: string, data?: object): object {
  return { jsonrpc: "2.0", id, error: { code, message, data } };
}
