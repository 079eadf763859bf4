import type { ComponentChildren } from "preact";
import { clip } from "../../base/text.ts";
import { api, type Seen } from "../api.ts";
import { entries } from "../format.ts";
import { useApp } from "../shell/context.ts";
import type { Notice } from "../shell/notices.tsx";

/** An entry as the user saw it; undoing goes back to that version. */
interface EntryVersion extends Seen {
  title: string;
}

export const quoted = ({ title }: { title: string }) => `“${clip(title, 60)}”`;

export function nowStale(affected: unknown[] = []): string[] {
  return affected.length ? [`That made ${entries(affected.length)} stale; see Review.`] : [];
}

export async function forget(entry: EntryVersion): Promise<Notice> {
  const { incoming = [], now_stale } = await api.forget(entry);
  const links = incoming.length ? [`Still linked from ${incoming.map(quoted).join(", ")}.`] : [];
  return {
    text: `Deleted ${quoted(entry)}.`,
    details: [...links, ...nowStale(now_stale)],
    undo: () => api.restore(entry, entry.version),
  };
}

/** None if the write left the entry's file as it was. */
const undoOf = (before: Seen, after: Seen) =>
  after.version === before.version ? undefined : () => api.restore(after, before.version);

export async function review(
  entry: EntryVersion,
  verdict: "confirm" | "deprecate",
  reason?: string,
): Promise<Notice> {
  const reviewed = await api.review(entry, verdict, reason);
  const confirmed = verdict === "confirm" ? await api.entry(entry.id) : undefined;
  const [cause] = confirmed?.stale?.because ?? [];
  const done = `${verdict === "confirm" ? "Confirmed" : "Deprecated"} ${quoted(entry)}.`;
  const text = cause ? `${quoted(entry)} stays stale until you settle ${quoted(cause)}.` : done;
  if (confirmed?.source_file)
    return {
      text,
      details: [
        "Undo leaves a source confirmed; to take that back, remove its lines from .inkwell/dismissed.txt.",
      ],
    };
  return {
    text,
    details: nowStale(reviewed.now_stale),
    // A confirmation in a repository is a file of its own, so the version may be the same.
    undo: () => api.restore(reviewed, entry.version),
  };
}

export async function pin(entry: EntryVersion, pins: boolean): Promise<Notice> {
  const changed = await api.pin(entry, pins);
  return {
    text: pins
      ? `Pinned ${quoted(entry)}: it is in every brief, and agents cannot change it.`
      : `Unpinned ${quoted(entry)}.`,
    details: changed.warnings,
    undo: () => api.pin(changed, !pins),
  };
}

export async function share(entry: EntryVersion): Promise<Notice> {
  const shared = await api.share(entry);
  return {
    text: `Shared ${quoted(entry)}.`,
    details: [shared.stored ? `It is now ${shared.stored}.` : [], shared.warnings ?? []].flat(),
    undo: async () => api.restore(await api.unshare(shared), entry.version),
  };
}

export async function settlePair(
  older: EntryVersion,
  verdict: "replace" | "distinct",
  newer: { id: string; title: string },
): Promise<Notice & { version?: string }> {
  const settled = await api.settlePair(older, verdict, newer.id);
  if (verdict === "distinct")
    return { text: "Both stay.", undo: undoOf(older, settled), version: settled.version };
  return {
    text: `${quoted(newer)} replaces ${quoted(older)}.`,
    details: nowStale(settled.now_stale),
    undo: () => api.restore(settled),
  };
}

interface Props {
  /** The write to run on click, or the URL of the page that makes one. */
  does: (() => Promise<Notice | undefined>) | string;
  look?: "primary" | "danger";
  shortcut?: string;
  children: ComponentChildren;
}

/** A button or link that changes the store. It is hidden from read-only keys. */
export function Action({ does, look, shortcut, children }: Props) {
  const { act, session } = useApp();
  if (session.read_only) return null;
  return typeof does === "string" ? (
    <a class={`button ${look ?? ""}`} href={does} data-key={shortcut}>
      {children}
    </a>
  ) : (
    // Ignore the second click of a double click: by then the next row has moved under the pointer.
    <button type="button" class={look} data-key={shortcut} onClick={(event) => event.detail < 2 && act(does)}>
      {children}
    </button>
  );
}
