import { useEffect, useLayoutEffect } from "preact/hooks";
import { Message } from "../parts/message.tsx";

export interface Notice {
  text: string;
  details?: string[];
  isError?: boolean;
  undo?(): Promise<unknown>;
}

const SHOWN_MS = 6000;
const UNDO_MS = 30_000;

interface Props {
  notice?: Notice;
  onUndo?(undo: () => Promise<unknown>): void;
  onClose(): void;
}

/** A toast with the outcome of the last action. An error stays until dismissed or replaced. */
export function Notices({ notice, onUndo, onClose }: Props) {
  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(onClose, notice.undo ? UNDO_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice, onClose]);
  const undo = notice?.undo;
  // The list focuses its search box when it opens, which would take the `u` that undoes.
  useLayoutEffect(() => {
    if (undo && document.activeElement?.matches("input[type=search]:placeholder-shown"))
      document.querySelector("main")?.focus();
  }, [undo]);
  return (
    <div class="notices" role="status">
      {notice && (
        <div class={notice.isError ? "notice bad" : "notice"}>
          <div>
            {notice.isError ? <Message text={notice.text} /> : notice.text}
            {notice.details?.map((detail) => (
              <p key={detail} class="dim small">
                <Message text={detail} />
              </p>
            ))}
          </div>
          {undo && (
            <button type="button" data-key="u" onClick={() => onUndo?.(undo)}>
              Undo
            </button>
          )}
          <button type="button" class="quiet" aria-label="Dismiss" onClick={onClose}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
