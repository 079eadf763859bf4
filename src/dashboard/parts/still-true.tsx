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

/** What must be settled before a confirmation would change anything. */
export function firstToSettle(causes: Cause[]): { path: string; label: string } | undefined {
  const [first] = causes;
  if (causes.some(({ reason }) => reason === "conflict"))
    return { path: "/review/conflicts", label: "Compare and settle" };
  if (first && causes.every(({ reason }) => reason === "stale"))
    return { path: entryPath(first.id), label: `Check ${quoted(first)} first` };
}

/** Confirms a stale entry or, where that would change nothing, leads to what must be settled first. */
export function StillTrue({ entry, causes = [] }: Props) {
  const { act } = useApp();
  const [asksReason, setAsksReason] = useState(false);
  const first = firstToSettle(causes);
  if (first) return <Action does={first.path}>{first.label}</Action>;
  const confirm = (event: SubmitEvent) => {
    event.preventDefault();
    const reason = String(new FormData(event.target as HTMLFormElement).get("reason"));
    act(() => review(entry, "confirm", reason));
  };
  return asksReason ? (
    <form class="actions" onSubmit={confirm}>
      <ReasonFields />
    </form>
  ) : (
    <Action does={async () => (entry.needs_reason ? void setAsksReason(true) : review(entry, "confirm"))}>
      Still true
    </Action>
  );
}

/** For a form that confirms an entry whose code is gone. */
export function ReasonFields({ look }: { look?: "grows" }) {
  return (
    <>
      <input
        class={look}
        name="reason"
        aria-label="Reason"
        placeholder="Why does it hold without that code?"
        required
        ref={focusOnMount}
      />
      <button type="submit" class="primary">
        Confirm
      </button>
    </>
  );
}
