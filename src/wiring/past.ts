import type { Log } from "../base/log.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Pasts } from "../operations/past/service.ts";
import type { Past } from "../past/index.ts";
import type { Settings } from "../settings/settings.ts";
import { createEmbedder } from "./embedder.ts";

interface Options {
  longLived: boolean;
  log: Log;
  /** The store's, where one is open. */
  embedder?: Embedder;
}

/** Opens each repository's past when a call first needs it. */
export function openPasts(settings: Settings, { longLived, log, embedder: ofStore }: Options): Pasts {
  const byRepository = new Map<string, Promise<Past>>();
  const isEndpoint = settings.embeddingProvider === "openai";
  // No word of the past goes to an endpoint, so the bundled model stands in for one.
  const local = isEndpoint
    ? { ...settings, embeddingProvider: "local" as const, embeddingModel: undefined, embeddingUrl: undefined }
    : settings;
  return {
    isServer: longLived,
    async of(checkout) {
      const { Past, Repository } = await import("../past/index.ts");
      const repository = Repository.around(checkout);
      if (!repository) return undefined;
      const open = async () => {
        const embedder = (!isEndpoint && ofStore) || (await createEmbedder(local, { longLived, log }));
        const { dataPath, language: stemming } = settings;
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
