import { choiceFlag } from "./flags.ts";

export const MODEL_FLAGS = {
  embeddingProvider: choiceFlag(["local", "none"], "Where vectors come from"),
};
