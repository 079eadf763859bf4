import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { sleep } from "../base/async.ts";
import { InFlight } from "../base/in-flight.ts";
import { LIMITS, requestTooLarge } from "../base/limits.ts";
import { stderrLog } from "../base/log.ts";
import type { Service } from "../operations/service.ts";
import { limitLines } from "./line-limit.ts";
import { LineTransport } from "./line-transport.ts";
import { createMcpServer } from "./server.ts";

// Well above the request limit, so that most oversized calls get a tool error, which an agent can read.
const LONGEST_LINE_BYTES = 16 * LIMITS.requestBytes;

/** Serves until stdin ends and every call that was read has its answer. */
export async function serveOverStdio(service: Service): Promise<void> {
  const calls = new InFlight();
  const tracked: Service = {
    ...service,
    tools: () => calls.track(service.tools()),
    call: async (name, args, from) => {
      if (Buffer.byteLength(JSON.stringify(args ?? {})) > LIMITS.requestBytes) throw requestTooLarge();
      return calls.track(service.call(name, args, from));
    },
  };

  // The transport is never told that the input has ended, since the SDK would drop the calls in flight.
  const transport = new LineTransport(process.stdout);
  serveStdio(() => createMcpServer(tracked, {}), {
    transport,
    onerror: (error) => stderrLog("warn", error.message),
  });
  const read = limitLines(
    LONGEST_LINE_BYTES,
    (line) => transport.receive(line.toString()),
    (id) => {
      const { message, code } = requestTooLarge();
      transport.refuse(id, message, { code });
    },
  );
  await new Promise((resolve) => {
    process.stdin.on("data", read);
    process.stdin.once("end", resolve).once("error", resolve);
    process.stdout.on("error", resolve);
  });
  // The last line may lack its end.
  read(Buffer.from("\n"));
  do {
    await calls.idle();
    await sleep(10);
  } while (calls.size > 0);
  await transport.flush();
}
