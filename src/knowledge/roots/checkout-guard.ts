import { invalid } from "../../base/errors.ts";
import { decode } from "../../entry/encoding.ts";
import type { Entry } from "../../entry/entry.ts";
import { refuseNewSecrets } from "../../entry/new-secrets.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";

/** A source is never written, and what will be committed takes no secret, even with `--allow-secrets`. */
export function refuseInCheckout(key: string, bytes?: Uint8Array, old?: Entry): void {
  if (rootOf(key).isReadOnly) {
    const message = `${pathInRoot(key)} is a source, which Inkwell only reads; edit that file, or store a new entry.`;
    throw invalid(message);
  }
  if (bytes && rootOf(key).isRepository) refuseNewSecrets([decode(bytes).text], old);
}
