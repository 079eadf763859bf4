import type { Log } from "../base/log.ts";
import type { Embedder } from "../embed/embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import type { Pasts } from "../operations/past/service.ts";
import type { Past } from "../past/index.ts";
import { stemmingFor } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";
import { createEmbedder, withoutEndpoint } from "./embedder.ts";

interface Options {
  longLived: boolean;
  log: Log;
  /** The store's, where one is open. */
  embedder?: Embedder;
}

/** Opens each repository's past when a call first needs it. No word of it goes to an endpoint. */
export function openPasts(settings: Settings, { longLived, log, embedder: ofStore }: Options): Pasts {
  const byRepository = new Map<string, Promise<Past>>();
  const embedderOf = async () => {
    if (settings.embeddingProvider === "openai") return new OnnxEmbedder();
    const embedder = ofStore ?? (await createEmbedder(settings, { longLived, log }));
    return embedder && withoutEndpoint(embedder);
  };
  return {
    isServer: longLived,
    async of(checkout) {
      const { Past, Repository } = await import("../past/index.ts");
      const repository = Repository.around(checkout);
      if (!repository) return undefined;
      const open = async () => {
        const [embedder, stemming, { dataPath }] = [await embedderOf(), stemmingFor(settings), settings];
        return new Past(repository, { dataPath, embedder, stemming, longLived, log });
      };
      if (!byRepository.has(repository.folder)) byRepository.set(repository.folder, open());
      return byRepository.get(repository.folder);
    },
    async close() {
      for (const past of byRepository.values()) await (await past).timeline.close();
    },
  };
}
