/** The lines of a stream of UTF-8, as they arrive. An unfinished last line is dropped. */
export async function* streamLines(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  // Safari cannot iterate over a stream itself.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
