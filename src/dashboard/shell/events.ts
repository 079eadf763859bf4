import { streamLines } from "../../base/lines.ts";
import { teamHeaders } from "../own-team.ts";
import { tokenHeaders } from "./token.ts";

/** The server sends at least a comment every five seconds. */
const LONGEST_SILENCE_MS = 15_000;

/**
 * Passes on the server's events until the stream ends or falls silent. `EventSource` would not do: it can
 * neither name the page's team nor notice silence.
 */
export async function readEvents(
  onEvent: (name: string, data: { problem?: string }) => void,
  signal: AbortSignal,
): Promise<void> {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), LONGEST_SILENCE_MS);
  let timer = watch();
  try {
    const response = await fetch("/api/events", {
      headers: { ...teamHeaders(), ...tokenHeaders() },
      cache: "no-store",
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok || !response.body) return;
    let name = "";
    for await (const line of streamLines(response.body)) {
      clearTimeout(timer);
      timer = watch();
      if (line.startsWith("event: ")) name = line.slice("event: ".length);
      if (line.startsWith("data: ")) onEvent(name, JSON.parse(line.slice("data: ".length)));
    }
  } finally {
    clearTimeout(timer);
  }
}
