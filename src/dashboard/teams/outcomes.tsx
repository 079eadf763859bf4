import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ignoring } from "../../base/errors.ts";
import type { NewKey } from "./use-teams.ts";

/** Scrolls an element into view when it appears. */
function reveal(element: HTMLElement | null): void {
  queueMicrotask(() => element?.scrollIntoView({ block: "nearest" }));
}

export function Failure({ text }: { text: string }) {
  return (
    <p class="banner bad outcome" role="alert" ref={reveal}>
      {text}
    </p>
  );
}

/** Browsers offer their clipboard only over https and on localhost. Elsewhere the older command may work. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  field.focus();
  field.select();
  const isCopied = await navigator.clipboard?.writeText(field.value).then(() => true, ignoring(DOMException));
  return isCopied ?? document.execCommand("copy");
}

export function EndedKey({ newKey: { team, isReadOnly } }: { newKey: NewKey }) {
  return (
    <p class="banner warn outcome" role="status">
      The {isReadOnly ? "read-only" : "full"} key of {team.name} that stood here has been revoked or replaced.
    </p>
  );
}

export function ShownKey({ newKey: { team, isReadOnly, text }, onHide }: { newKey: NewKey; onHide(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState<boolean>();
  useLayoutEffect(() => field.current?.focus({ preventScroll: true }), []);
  return (
    <div class="banner warn outcome" role="status" ref={reveal}>
      <p>
        This is the <strong>{isReadOnly ? "read-only key" : "full key"}</strong> of{" "}
        <strong>{team.name}</strong>. It is shown only once; copy it now.
      </p>
      <input
        readOnly
        aria-label={`${isReadOnly ? "New read-only key" : "New key"} of ${team.name}`}
        value={text}
        ref={field}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <button
        type="button"
        class="primary"
        onClick={() => field.current && copy(field.current).then(setCopied)}
      >
        {isCopied ? "Copied" : "Copy"}
      </button>
      <button
        type="button"
        onClick={() => (isCopied || confirm("Hide this key? It cannot be shown again.")) && onHide()}
      >
        Hide
      </button>
      {isCopied === false && (
        <p ref={reveal}>This browser does not let the page copy. The key is selected, so copy it yourself.</p>
      )}
    </div>
  );
}
