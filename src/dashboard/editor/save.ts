import { fold } from "../../base/text.ts";
import { ApiError, api, type Inspected } from "../api.ts";
import { nowStale, quoted } from "../parts/actions.tsx";
import type { Notice } from "../shell/notices.tsx";
import { argumentsOf, changedFields, type Draft, type Fields, quotesAsField, quotesIn } from "./draft.ts";

interface SaveOptions {
  supersede?: boolean;
  force?: boolean;
  reason?: string;
  valid_at?: string;
}

export async function save(draft: Draft, entry: Inspected | undefined, options: SaveOptions) {
  if (!entry && !options.force) await refuseDuplicateTitle(draft.fields.title);
  const saved = await api.remember({ ...argumentsOf(draft, entry, options.supersede), ...options });
  // A quote that is not in its file is left out. If nothing else was changed, the editor stays open to mend it.
  if (saved.action === "unchanged" && saved.warnings && changedFields(draft).evidence)
    throw new ApiError({ error: saved.warnings.join("\n"), code: "invalid" });
  const undo = () => (entry?.id === saved.id ? api.restore(saved, entry.version) : api.forget(saved));
  const cues = saved.kept_cues ? ["Check that its cues still fit."] : [];
  const notice: Notice =
    saved.action === "unchanged"
      ? { text: "Nothing had changed." }
      : {
          text: `Saved ${quoted(saved)}.`,
          details: [...nowStale(saved.now_stale), ...cues, ...(saved.warnings ?? [])],
          undo,
        };
  return { id: saved.id, version: saved.version, notice, hasWarnings: Boolean(saved.warnings) };
}

/** The fields that were sent, without the quotes that the store left out: those are still unsaved. */
export async function asStored(id: string, sent: Fields): Promise<Fields> {
  const evidence = (await api.entry(id))?.evidence ?? [];
  return evidence.length < quotesIn(sent.evidence).length
    ? { ...sent, evidence: quotesAsField(evidence) }
    : sent;
}

/** `remember` updates an entry with the same title, which is not what someone who pressed New wants. */
async function refuseDuplicateTitle(title: string): Promise<void> {
  const candidates = (await api.titles(title)).filter((other) => fold(other.title) === fold(title));
  if (candidates.length)
    throw new ApiError({ error: "An entry with this title exists.", code: "duplicate", candidates });
}
