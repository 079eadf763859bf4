import { readFileSync } from "node:fs";
import { Tokenizer as HubTokenizer } from "@huggingface/tokenizers";
import { messageOf } from "../base/errors.ts";
import { packedLookup, packVocabulary } from "./packed-vocabulary.ts";
import { unigram } from "./unigram.ts";

export interface Tokenizer {
  unknownId: number | undefined;
  /** The first `most` tokens of the text alone. */
  bare(text: string, most: number): number[];
  /** At most `most` tokens, the model's opening and closing ones among them. */
  framed(text: string, most: number): number[];
}

// More text than this cannot fit the model, so it is not worth tokenizing.
const CHARACTERS_PER_TOKEN = 8;

export function readTokenizer(path: string): Tokenizer {
  try {
    return parseTokenizer(readFileSync(path, "utf8").trimStart());
  } catch (error) {
    throw new Error(`${path} is no usable tokenizer (${messageOf(error)}); replace it`);
  }
}

/** From the text of a `tokenizer.json`. */
export function parseTokenizer(json: string): Tokenizer {
  return wrap(build(JSON.parse(json)));
}

/** A WordPiece `tokenizer.json` in the form that loads soonest: a line of settings, then the vocabulary. */
export function packTokenizer(json: string): string {
  const config = JSON.parse(json);
  const { vocab, unk_token } = config.model;
  config.model.vocab = { [unk_token]: vocab[unk_token] };
  return JSON.stringify(config) + packVocabulary(vocab);
}

export function unpackTokenizer(packed: string): Tokenizer {
  const cut = packed.indexOf("\n");
  const tokenizer = new HubTokenizer(JSON.parse(packed.slice(0, cut)), {});
  Object.assign(tokenizer.model ?? {}, { tokens_to_ids: packedLookup(packed.slice(cut)) });
  return wrap(tokenizer);
}

function wrap(tokenizer: HubTokenizer): Tokenizer {
  const encode = (text: string, most: number, add_special_tokens: boolean): number[] =>
    tokenizer.encode(text.slice(0, most * CHARACTERS_PER_TOKEN), { add_special_tokens }).ids;
  const sample = encode("a", 1, true);
  const closing = sample.length - 1 - sample.lastIndexOf(encode("a", 1, false).at(-1) ?? -1);
  return {
    unknownId: tokenizer.model?.unk_token_id,
    bare: (text, most) => encode(text, most, false).slice(0, most),
    framed(text, most) {
      const ids = encode(text, most, true);
      if (ids.length > most) ids.splice(most - closing, ids.length - most);
      return ids;
    },
  };
}

function build(config: {
  model: { type?: string; vocab: [string, number][]; unk_id?: number };
}): HubTokenizer {
  const { type, vocab, unk_id } = config.model;
  if (type !== "Unigram" && !Array.isArray(vocab)) return new HubTokenizer(config, {});
  // The library's own Unigram keeps a Map for every prefix of every token.
  const tokenizer = new HubTokenizer(
    { ...config, model: { type: "Unigram", vocab: [["", 0]], unk_id: 0 } },
    {},
  );
  return Object.assign(tokenizer, { model: unigram(vocab, unk_id ?? 0) });
}
