import { useEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { ApiError, type Inspected } from "../api.ts";
import { entryPath } from "../paths.ts";
import { useApp } from "../shell/context.ts";
import { continueAt } from "../shell/same-view.ts";
import { isDirty } from "./draft.ts";
import { asStored, save } from "./save.ts";
import type { useDraft } from "./use-draft.ts";

interface Request {
  force?: boolean;
  /** The editor stays open. It also does if something is typed during the save, or a quote is left out. */
  stays?: boolean;
}

interface Editing {
  drafting: ReturnType<typeof useDraft>;
  entry?: Inspected;
  supersedes?: boolean;
  /** `entry` is from before the last save. */
  isLoading: boolean;
  onSaved(): void;
}

/** Saves the draft. A request that comes during a save waits for it. */
export function useSaving(editing: Editing) {
  const { drafting, entry, supersedes, isLoading, onSaved } = editing;
  const { act } = useApp();
  const { route } = useLocation();
  const form = useRef<HTMLFormElement>(null);
  const [failure, setFailure] = useState<ApiError>();
  const [isWriting, setWriting] = useState(false);
  const [waiting, setWaiting] = useState<Request>();
  const latest = useRef(drafting);
  latest.current = drafting;
  const isSaving = isWriting || isLoading;
  const isBehind = entry !== undefined && entry.version !== drafting.draft.version && !isSaving;

  const write = async ({ force, stays }: Request) => {
    const sent = drafting.draft;
    const extras = Object.fromEntries(new FormData(form.current ?? undefined)) as Record<string, string>;
    const { id, version, notice, hasWarnings } = await save(sent, entry, {
      force,
      supersede: entry && supersedes,
      reason: extras.reason,
      valid_at: extras.valid_at || undefined,
    });
    const base = hasWarnings ? await asStored(id, sent.fields).catch(() => sent.fields) : sent.fields;
    const { draft, setDraft, drop } = latest.current;
    const hasUnsaved = isDirty({ base, fields: draft.fields });
    if (form.current && (stays || hasUnsaved)) {
      drop();
      setDraft(({ fields }) => ({ base, fields, version }));
      onSaved();
      const path = entryPath(id, "edit");
      if (path !== location.pathname) route(continueAt(path), true);
    } else if (!hasUnsaved) {
      drop();
      if (form.current) route(entryPath(id), true);
    }
    return notice;
  };
  const submit = (request: Request = {}) => {
    if (isSaving) return setWaiting(request);
    if (isBehind) return;
    act(async () => {
      setWriting(true);
      try {
        const notice = await write(request);
        setFailure(undefined);
        return notice;
      } catch (error) {
        setWaiting(undefined);
        if (!(error instanceof ApiError)) throw error;
        // A version conflict needs no message: the reload after the write brings up `Clash`.
        setFailure(error.code === "version_conflict" ? undefined : error);
      } finally {
        setWriting(false);
      }
    });
  };
  useEffect(() => {
    if (!waiting || isSaving) return;
    setWaiting(undefined);
    submit(waiting);
  });
  return { form, submit, failure, isSaving, isBehind };
}
