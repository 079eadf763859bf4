import { invalid } from "../base/errors.ts";
import { statOf } from "../base/files.ts";
import { BUNDLED_MODEL } from "../embed/bundled-model.ts";
import type { Embedder } from "../embed/embedder.ts";
import { FollowingEmbedder } from "../embed/following-embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import { keyOfModel, type ModelChoice, ModelFile, modelInSettings } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";
import type { EmbedderOptions } from "./chosen-model.ts";

const isBundled = ({ provider, model = BUNDLED_MODEL.name }: ModelChoice) =>
  provider === "local" && model === BUNDLED_MODEL.name;

/** The model that the settings name, or else the store's. Nothing is loaded, downloaded or sent until the first text. */
export async function createEmbedder(
  settings: Settings,
  options: EmbedderOptions,
): Promise<Embedder | undefined> {
  const given = modelInSettings(settings);
  if (given) refuseIncomplete(given);
  const file = new ModelFile(settings);
  const choice = given ?? savedIn(file, options);
  if (choice.provider === "none") return undefined;
  if (!given && options.longLived) return following(file, settings, options);
  return isBundled(choice)
    ? new OnnxEmbedder()
    : (await import("./chosen-model.ts")).chosenEmbedder(choice, settings, options);
}

function refuseIncomplete({ provider, url }: ModelChoice): void {
  if (provider === "local" && url)
    throw invalid(
      "--embedding-url has no effect on a local model; add --embedding-provider openai, or drop it.",
    );
  if (provider === "openai" && !url && !process.env.OPENAI_API_KEY?.trim())
    throw invalid(
      "--embedding-provider openai has no key and no address; set OPENAI_API_KEY, or pass --embedding-url for a server of your own.",
    );
}

function savedIn(file: ModelFile, { log }: EmbedderOptions): ModelChoice {
  const { saved, problem } = file.read();
  if (problem) log?.("warn", problem);
  return saved;
}

/** Takes up each change of the file, at the cost of a `stat`. */
async function following(file: ModelFile, settings: Settings, options: EmbedderOptions): Promise<Embedder> {
  const { chosenEmbedder } = await import("./chosen-model.ts");
  // Workers end only with the process, so a model that is chosen again gets its old ones.
  const known = new Map<string, Embedder>();
  let last: { stamp: string; embedder: Embedder } | undefined;
  return new FollowingEmbedder(() => {
    const stats = statOf(file.path);
    const stamp = `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
    if (last?.stamp === stamp) return last.embedder;
    const choice = last ? savedIn(file, options) : file.read().saved;
    const embedder =
      known.get(keyOfModel(choice)) ??
      (isBundled(choice) ? new OnnxEmbedder() : chosenEmbedder(choice, settings, options));
    known.set(keyOfModel(choice), embedder);
    last = { stamp, embedder };
    return embedder;
  });
}

/** For text that must not leave the machine: the bundled model stands in for an endpoint. */
export function withoutEndpoint(embedder: Embedder): Embedder {
  const bundled = new OnnxEmbedder();
  const local = (one: Embedder) => (one.isEndpoint ? bundled : one);
  return embedder instanceof FollowingEmbedder
    ? new FollowingEmbedder(() => local(embedder.current))
    : local(embedder);
}
