import { InkwellError } from "../base/errors.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import type { SearchBackend } from "../search/backend.ts";
import { OramaBackend } from "../search/orama/backend.ts";
import type { Settings } from "../settings/settings.ts";
import type { Layout } from "../store/layout.ts";
import type { Ledger } from "../store/ledger.ts";
import { SqliteLedger } from "../store/sqlite-ledger.ts";

/** The index and the ledger of one store. Neither is opened until it is used. */
export async function createBackend(
  settings: Settings,
  layout: Layout,
  _embedder: Embedder | undefined,
): Promise<{ backend: SearchBackend; ledger: Ledger; stemming?: Stemming }> {
  if (settings.backend !== "orama")
    throw new InkwellError("invalid", `There is no backend "${settings.backend}"; pass orama.`);
  return {
    backend: new OramaBackend(layout.index),
    ledger: new SqliteLedger(layout.state),
    stemming: settings.language,
  };
}
