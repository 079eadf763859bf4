import { useState } from "preact/hooks";
import { isRef } from "../../past/refs.ts";
import { api } from "../api.ts";
import { moment } from "../format.ts";
import { useApp } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { Loaded } from "./states.tsx";

/** The refs in a learned entry's `source`, if this user may read them. */
export function useRefs(source = ""): string[] {
  return useApp().overview.has_past ? [...new Set(source.split(", ").filter(isRef))] : [];
}

/** An exchange or a commit, as plain text. */
export function PastItem({ at }: { at: string }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <Loaded remote={useRemote(() => api.pastItem(at), at)}>
      {({ found, reads_conversations }) =>
        found ? (
          <div class="past">
            <p class="dim small">
              {found.name} · {moment(found.date)}
            </p>
            {isWhole || found.turns.length === 0 ? (
              <p class="said">{found.whole}</p>
            ) : (
              found.turns.map(({ speaker, text, is_meant }, i) => (
                <p key={i} class={is_meant ? "said meant" : "said"}>
                  <strong>{speaker}:</strong> {text}
                </p>
              ))
            )}
            {found.turns.length > 0 && (
              <button type="button" class="quiet" onClick={() => setWhole(!isWhole)}>
                {isWhole ? "Show less" : "Show more of it"}
              </button>
            )}
          </div>
        ) : (
          <p class="past dim small">
            {reads_conversations || at.startsWith("commit")
              ? `This repository's past has no ${at}. It may have been deleted, or be another repository's.`
              : "Conversations are not read; “inkwell conversations on” allows it."}
          </p>
        )
      }
    </Loaded>
  );
}
