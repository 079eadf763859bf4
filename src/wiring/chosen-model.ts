import { join } from "node:path";
import type { Progress } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import type { Log } from "../base/log.ts";
import { BUNDLED_MODEL } from "../embed/bundled-model.ts";
import { ChosenEmbedder } from "../embed/chosen-embedder.ts";
import type { Embed, Embedder } from "../embed/embedder.ts";
import { EndpointModel } from "../embed/endpoint-model.ts";
import { folderModel } from "../embed/folder-model.ts";
import { HubModel } from "../embed/hub-model.ts";
import { ModelRecord } from "../embed/model-record.ts";
import { userCacheFolder } from "../runtime/assets.ts";
import { HUB_NAME } from "../settings/definitions.ts";
import { expandPath } from "../settings/flags.ts";
import type { ModelChoice } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";
import { FileLock } from "../store/file-lock.ts";
import { layoutOf } from "../store/layout.ts";

export interface EmbedderOptions {
  /** A server's calls never wait for a download; a single command does. */
  longLived: boolean;
  progress?: Progress;
  log?: Log;
}

const DEFAULT_HUB = "https://huggingface.co";
export const DEFAULT_ENDPOINT = "https://api.openai.com/v1";
export const DEFAULT_ENDPOINT_MODEL = "text-embedding-3-small";
const LOCAL_BATCH = 16;
const ENDPOINT_BATCH = 64;

const recordOf = (settings: Settings, key: string) => new ModelRecord(layoutOf(settings.dataPath).state, key);
const idOf = (kind: string, key: string) => `${kind}-${sha256(key).slice(0, 16)}`;

/** For a server that was running when the store's model was turned off. */
const TURNED_OFF: Embedder = {
  name: "none",
  id: "none",
  calibration: BUNDLED_MODEL.calibration,
  queryCalibration: BUNDLED_MODEL.calibration,
  multilingual: undefined,
  batchSize: LOCAL_BATCH,
  embed: () => Promise.reject(new Error("the store's model has been turned off")),
};

/** Any model but the bundled one. */
export function chosenEmbedder(choice: ModelChoice, settings: Settings, options: EmbedderOptions): Embedder {
  if (choice.provider === "openai") return endpointEmbedder(choice, settings, options);
  return choice.provider === "local" && choice.model
    ? localEmbedder(choice.model, settings, options)
    : TURNED_OFF;
}

function localEmbedder(
  model: string,
  settings: Settings,
  { longLived, progress, log }: EmbedderOptions,
): Embedder {
  const path = expandPath(model);
  const [, name, revision = "main"] = HUB_NAME.exec(model) ?? [];
  if (!name) {
    const { fingerprint, embed } = folderModel(path);
    const id = idOf("folder", `${path}\0${fingerprint}`);
    return new ChosenEmbedder(
      { name: path, id: () => id, batchSize: LOCAL_BATCH, embed },
      recordOf(settings, path),
    );
  }
  const key = `${name}@${revision}`;
  const record = recordOf(settings, key);
  const hub = new HubModel({
    name,
    revision,
    endpoint: (process.env.HF_ENDPOINT || DEFAULT_HUB).replace(/\/+$/, ""),
    token: process.env.HF_TOKEN?.trim() || undefined,
    cacheFolder: join(userCacheFolder(), "models"),
    record,
    lockAt: (file) => new FileLock(file),
    patient: !longLived,
    progress,
    // Log lines would garble the progress bar.
    log: progress ? undefined : log,
  });
  const embed: Embed = (texts, options) => hub.embed(texts, options);
  const id = idOf("hub", key);
  return new ChosenEmbedder({ name: model, id: () => id, batchSize: LOCAL_BATCH, embed }, record);
}

function endpointEmbedder(choice: ModelChoice, settings: Settings, { longLived }: EmbedderOptions): Embedder {
  const { model = DEFAULT_ENDPOINT_MODEL } = choice;
  const key = process.env.OPENAI_API_KEY?.trim() || undefined;
  const url = embeddingsUrl(choice.url ?? DEFAULT_ENDPOINT);
  const place = `${url.origin}${url.pathname}\0${model}`;
  const record = recordOf(settings, place);
  const endpoint = new EndpointModel({ url, model, key }, record, !longLived);
  const embed: Embed = async (texts, options) => {
    // A client may start its server or hooks without the shell's variables.
    if (!choice.url && !key) throw new Error("this process has no key for OpenAI; set OPENAI_API_KEY for it");
    return endpoint.embed(texts, options);
  };
  const id = () => idOf("endpoint", `${place}\0${endpoint.generation}`);
  return new ChosenEmbedder({ name: model, id, batchSize: ENDPOINT_BATCH, isEndpoint: true, embed }, record);
}

/** Accepts a bare host, an API's base URL, or the full embeddings URL. */
function embeddingsUrl(given: string): URL {
  const url = new URL(given);
  if (url.username || url.password)
    throw invalid(
      "--embedding-url holds a user name or password; drop it, and put the key in OPENAI_API_KEY.",
    );
  const base = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = base.endsWith("/embeddings") ? base : `${base}/embeddings`;
  return url;
}
