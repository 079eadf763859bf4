import { choiceFlag, type Flag, textFlag } from "./flags.ts";

const embeddingUrl: Flag<string | undefined> = {
  help: "An OpenAI-compatible endpoint, such as http://localhost:11434/v1; its key is OPENAI_API_KEY",
  placeholder: "url",
  fallback: undefined,
  parse: (text) => (/^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined),
  expected: "an address that starts with http:// or https://",
};

export const MODEL_FLAGS = {
  embeddingProvider: choiceFlag(["local", "openai", "none"], "Where vectors come from"),
  embeddingModel: textFlag(
    "name",
    "An ONNX or Model2Vec model in place of the bundled one, as a hub name or a folder; with openai, the endpoint's model",
  ),
  embeddingUrl,
};
