import { sleep } from "../base/async.ts";
import { messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { isLoopbackUrl } from "../base/loopback.ts";
import { clip, collapse } from "../base/text.ts";
import { fetchDirect } from "../runtime/fetch-direct.ts";
import { NotReady, normalise, Refusal } from "./embedder.ts";
import { isPassing, retryAfter } from "./retry-after.ts";

export interface Endpoint {
  url: URL;
  model: string;
  key: string | undefined;
}

// OpenAI takes 8,192 tokens an input, and 2,048 inputs or 300,000 tokens a request. No token is
// shorter than a byte, so counting bytes keeps to that without its tokenizer.
const INPUT_BYTES = 8000;
const REQUEST_BYTES = 280_000;
// Far fewer than OpenAI allows, so that a local server answers in time.
const REQUEST_INPUTS = 128;
const SHORTEST_CUT = 32;
const TRIES = 3;
const TOO_MUCH =
  /too (?:large|long|many|big)|context (?:length|size|window)|batch size|max(?:imum)?\b.*\b(?:tokens|inputs|length)|less than \d+ tokens/i;

/** The server wants fewer texts, or a shorter one. */
class TooMuch extends Refusal {}

/** Speaks OpenAI's embeddings API, as Ollama and llama.cpp do too. */
export class EndpointClient {
  readonly #endpoint: Endpoint;
  // Without the query, which may hold a key.
  readonly #address: string;
  #notBefore = 0;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
    this.#address = endpoint.url.origin + endpoint.url.pathname;
  }

  /** Unit vectors in the order of the texts. No request may take longer than `patienceMs`, pauses included. */
  async embed(texts: string[], patienceMs: number): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const batch of batchesOf(texts.map(fitted)))
      vectors.push(...(await this.#shrinking(batch, patienceMs)));
    return vectors;
  }

  /** Local servers' limits depend on how they were started, and show only in a refusal. */
  async #shrinking(texts: string[], patienceMs: number): Promise<Float32Array[]> {
    try {
      return await this.#request(texts, Date.now() + patienceMs);
    } catch (error) {
      const [only = ""] = texts;
      if (!(error instanceof TooMuch) || (texts.length === 1 && only.length < SHORTEST_CUT)) throw error;
      if (texts.length === 1)
        return this.#shrinking([only.slice(0, only.length >> 1).toWellFormed()], patienceMs);
      const first = await this.#shrinking(texts.slice(0, texts.length >> 1), patienceMs);
      return [...first, ...(await this.#shrinking(texts.slice(texts.length >> 1), patienceMs))];
    }
  }

  async #request(texts: string[], deadline: number): Promise<Float32Array[]> {
    for (let tries = 1; ; tries++) {
      await this.#keepPause(deadline);
      const { response, body } = await this.#post(texts, deadline);
      if (response.ok) return this.#vectorsIn(body, texts.length);
      const { status } = response;
      const said = `${this.#address} answered HTTP ${status} (${this.#reasonIn(body)})`;
      if (status === 413 || (status !== 429 && TOO_MUCH.test(body)))
        throw new TooMuch(`${said}; raise the server's limit`);
      if (status === 401) throw new Error(`${said}; check OPENAI_API_KEY`);
      // A proxy's content filter also answers with this status.
      if (status === 403) throw new Refusal(`${said}; check OPENAI_API_KEY`);
      if (!isPassing(status) || body.includes("insufficient_quota"))
        throw new Refusal(`${said}; check --embedding-url, --embedding-model and the account`);
      const asked = retryAfter(response);
      const pause = asked ?? 100 * 2 ** tries * (1 + Math.random());
      this.#notBefore = Math.max(this.#notBefore, Date.now() + pause);
      // Local servers answer 500, every time, for a text that their model cannot take.
      if (tries >= TRIES && status === 500) throw new Refusal(said);
      if (tries >= TRIES) throw new NotReady(`${said}; Inkwell will try again`, asked ?? 5000);
    }
  }

  /** A pause that the server asked for (Retry-After) applies to every caller. */
  async #keepPause(deadline: number): Promise<void> {
    for (let wait = this.#notBefore - Date.now(); wait > 0; wait = this.#notBefore - Date.now()) {
      if (this.#notBefore >= deadline)
        throw new NotReady(
          `${this.#address} asked for a pause, of which ${Math.ceil(wait / 1000)} s remain`,
          wait,
        );
      await sleep(wait);
    }
  }

  async #post(input: string[], deadline: number): Promise<{ response: Response; body: string }> {
    const { url, model, key } = this.#endpoint;
    try {
      const response = await (isLoopbackUrl(url.href) ? fetchDirect : fetch)(url.href, {
        method: "POST",
        // The notes go to the address that the user gave, and to no other.
        redirect: "manual",
        signal: AbortSignal.timeout(Math.max(1, Math.ceil(deadline - Date.now()))),
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input, encoding_format: "float" }),
      });
      return { response, body: await response.text() };
    } catch (error) {
      const message = `${this.#address} did not answer (${this.#reasonIn(messageOf(error))}); start it, or check --embedding-url`;
      // A refused connection is cheap to retry; a timeout would stall each call again.
      throw Date.now() >= deadline - 50 ? new Error(message) : new NotReady(message, 1000);
    }
  }

  #vectorsIn(body: string, count: number): Float32Array[] {
    const data = parsed(body)?.data;
    const items: { index?: number; embedding?: unknown }[] = Array.isArray(data) ? data : [];
    const byIndex = new Map(items.map((item, at) => [item?.index ?? at, floatsOf(item?.embedding)]));
    const vectors = Array.from({ length: count }, (_, index) => byIndex.get(index) ?? new Float32Array());
    const sound = (vector: Float32Array) =>
      vector.length > 0 && vector.length === vectors[0]?.length && vector.every(Number.isFinite);
    if (items.length === count && vectors.every(sound)) return vectors.map(normalise);
    throw new Refusal(`${this.#address} did not answer with one vector for each text; check --embedding-url`);
  }

  #reasonIn(body: string): string {
    const error = parsed(body)?.error;
    const reason = String(error?.message ?? error ?? body);
    const { key } = this.#endpoint;
    return clip(collapse(key ? reason.replaceAll(key, "…") : reason), 200);
  }
}

const parsed = (body: string) =>
  parseJson(body) as { data?: unknown; error?: { message?: string } } | undefined;

function floatsOf(embedding: unknown): Float32Array | undefined {
  if (!Array.isArray(embedding)) return undefined;
  return Float32Array.from(embedding, (value) => (typeof value === "number" ? value : Number.NaN));
}

/** Endpoints refuse an empty input. */
function fitted(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(INPUT_BYTES));
  return text.slice(0, read).toWellFormed().trim() || ".";
}

function* batchesOf(texts: string[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const text of texts) {
    if (batch.length === REQUEST_INPUTS || bytes + Buffer.byteLength(text) > REQUEST_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(text);
    bytes += Buffer.byteLength(text);
  }
  if (batch.length) yield batch;
}
