// A model on loopback that follows a script, in the APIs of Anthropic (Messages), OpenAI (Responses) and Gemini.
import { afterTest } from "./inkwell.js";

/**
 * `reply` gets each request as JSON text, and returns `{text}` or a call, `{tool, input}`.
 * `requests` collects what the model was sent.
 */
export function mockModel(reply) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const eventsOf = {
        messages: messagesEvents,
        responses: responsesEvents,
        streamGenerateContent: geminiEvents,
      }[new URL(request.url).pathname.split(/[/:]/).at(-1)];
      if (!eventsOf || request.method !== "POST") return new Response("{}", { status: 404 });
      const body = await request.text();
      const id = requests.push(body);
      const lines = eventsOf(await reply(body), id).map(
        (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
      return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
    },
  });
  afterTest(() => server.stop(true));
  return { url: `http://127.0.0.1:${server.port}`, requests };
}

function messagesEvents({ text, tool, input, tokens = 10 }, id) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const [content_block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responsesEvents({ text, tool, namespace, input, tokens = 10 }, id) {
  const call = { call_id: `call_${id}`, name: tool, namespace };
  const item = !tool
    ? { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] }
    : typeof input === "string"
      ? { type: "custom_tool_call", ...call, input }
      : { type: "function_call", ...call, arguments: JSON.stringify(input) };
  const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, output: [item], usage } },
  ];
}

function geminiEvents({ text, tool, input, tokens = 10 }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
}
