import { useState } from "preact/hooks";
import type { Cause, Seen } from "../api.ts";
import { entryPath } from "../paths.ts";
import { useApp } from "../shell/context.ts";
import { Action, quoted, review } from "./actions.tsx";
import { focusOnMount } from "./controls.tsx";

interface Props {
  entry: Seen & { title: string; needs_reason?: boolean };
  causes?: Cause[];
}

/** Confirms a stale entry or, where that would change nothing, leads to what must be settled first. */
export function StillTrue({ entry, causes = [] }: Props) {
  const { act } = useApp();
  const [asksReason, setAsksReason] = useState(false);
  const [first] = causes;
  if (causes.some(({ reason }) => reason === "conflict"))
    return <Action does="/review/conflicts">Compare and settle</Action>;
  if (first && causes.every(({ reason }) => reason === "stale"))
    return <Action does={entryPath(first.id)}>Check {quoted(first)} first</Action>;
  const confirm = (event: SubmitEvent) => {
    event.preventDefault();
    const reason = String(new FormData(event.target as HTMLFormElement).get("reason"));
    act(() => review(entry, "confirm", reason));
  };
  return asksReason ? (
    <form class="actions" onSubmit={confirm}>
      <input
        name="reason"
        aria-label="Reason"
        placeholder="Why does it hold without that code?"
        required
        ref={focusOnMount}
      />
      <button type="submit" class="primary">
        Confirm
      </button>
    </form>
  ) : (
    <Action does={async () => (entry.needs_reason ? void setAsksReason(true) : review(entry, "confirm"))}>
      Still true
    </Action>
  );
}
