import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { store, stored, storedKeys } from "../storage.ts";
import { type Draft, isDirty } from "./draft.ts";

interface StoredDraft extends Draft {
  /** An editor has it open, or had when its tab crashed. */
  isOpen?: boolean;
}

const SEPARATOR = "\n";

/** Every draft of this name. Each editor has a key of its own, so that two tabs never share one. */
function draftsNamed(name: string) {
  return storedKeys(`draft:${name}`).flatMap((key) => {
    const draft = key.split(SEPARATOR)[0] === `draft:${name}` && stored<StoredDraft>(key);
    return draft ? { key, draft } : [];
  });
}

/** A draft that no editor has open. After a reload it is the tab's own, whose key is in the history entry. */
function leftDraft(name: string) {
  const left = draftsNamed(name).filter(({ draft }) => !draft.isOpen);
  return left.find(({ key }) => key === history.state?.draft) ?? left[0];
}

/** Keeps a draft in localStorage, so that it survives a reload, a closed tab and an expired session. */
export function useDraft(name: string, fresh: () => Draft) {
  const [kept] = useState(() => leftDraft(name));
  const key = useMemo(() => `draft:${name}${SEPARATOR}${Math.random()}`, [name]);
  const [draft, setDraft] = useState<Draft>(() => kept?.draft ?? fresh());
  const [source, setSource] = useState(kept?.key);
  const [isKept, setKept] = useState(true);
  useLayoutEffect(() => {
    const isStored = store(key, isDirty(draft) ? { ...draft, isOpen: true } : undefined);
    setKept(isStored || !isDirty(draft));
  }, [key, draft]);
  useLayoutEffect(() => {
    if (source && stored(key)) store(source, undefined);
  }, [key, source]);
  useLayoutEffect(() => {
    history.replaceState({ ...history.state, draft: key }, "");
    const mark = (isOpen: boolean) => {
      const own = stored<StoredDraft>(key);
      if (own) store(key, { ...own, isOpen });
    };
    const listening = new AbortController();
    addEventListener("pagehide", () => mark(false), listening);
    addEventListener("pageshow", () => mark(true), listening);
    return () => {
      listening.abort();
      mark(false);
    };
  }, [key]);
  useEffect(() => {
    if (isKept) return;
    const warn = (event: Event) => event.preventDefault();
    const ask = (event: Event) => {
      const leaves = (event.target as Element).closest("a[href]:not([target])");
      if (!leaves || confirm("The browser cannot keep this draft. Leave it unsaved?")) return;
      event.preventDefault();
      event.stopPropagation();
    };
    const listening = new AbortController();
    addEventListener("beforeunload", warn, { signal: listening.signal });
    addEventListener("click", ask, { signal: listening.signal, capture: true });
    return () => listening.abort();
  }, [isKept]);
  const others = isDirty(draft) ? [] : draftsNamed(name).filter((other) => other.key !== key);
  return {
    draft,
    setDraft,
    wasKept: source !== undefined,
    drop: () => store(key, undefined),
    /** Drafts of other tabs, while this one has none. */
    others: others.map((other) => ({
      ...other,
      take() {
        setSource(other.key);
        setDraft(stored<Draft>(other.key) ?? other.draft);
      },
    })),
  };
}
