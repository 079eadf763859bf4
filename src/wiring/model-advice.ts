import type { Embedder } from "../embed/embedder.ts";
import type { ModelAdvice } from "../knowledge/knowledge.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import { FLAGS } from "../settings/definitions.ts";
import { BUNDLED, keyOfModel, ModelFile, modelInSettings, stemmingFor } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";

const MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/** What a user should do about the model of a store that was opened with `embedder` and `stemming`. */
export function modelAdviceFor(
  settings: Settings,
  { embedder, stemming }: { embedder: Embedder | undefined; stemming?: Stemming },
  isForOthers = false,
): ModelAdvice {
  const given = modelInSettings(settings);
  const flags = "the --embedding flags and INKWELL_EMBEDDING variables";
  const place = isForOthers
    ? " on the server"
    : settings.dataPath === FLAGS.dataPath.fallback
      ? ""
      : " with this store's --data-path";
  return {
    multilingual: `run "inkwell model ${MULTILINGUAL_MODEL}"${place}${given ? `, and drop ${flags}` : ""}`,
    mismatch() {
      const { saved, problem } = new ModelFile(settings).read();
      if (problem) return problem;
      if (given && ![given, BUNDLED].map(keyOfModel).includes(keyOfModel(saved)))
        return `This process does not use the store's model; start it without ${flags}.`;
      if (!given && !embedder !== (saved.provider === "none"))
        return `The store's model was turned ${embedder ? "off" : "on"} after this server started; restart it.`;
      if (stemming !== stemmingFor(settings))
        return "The store's language was changed after this server started; restart it.";
      return undefined;
    },
  };
}
