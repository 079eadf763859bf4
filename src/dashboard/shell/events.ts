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
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      const blocks = (rest + part.value).split("\n\n");
      rest = blocks.pop() ?? "";
      for (const block of blocks) {
        const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
        if (name && data) onEvent(name, JSON.parse(data));
      }
    }
  } finally {
    clearTimeout(timer);
  }
}
