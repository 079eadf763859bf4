import type { ComponentChildren } from "preact";
import { api, type Deletion, type Seen } from "../api.ts";
import { entryPath } from "../paths.ts";
import { Action, quoted } from "./actions.tsx";
import { EntryLink, When } from "./labels.tsx";

/** Undoes the restore of an entry that was gone. */
export const undoRestore = (restored: Seen, gone?: Deletion | null) =>
  gone?.overwritten_by ? api.restore(restored, gone.overwritten_by.version) : api.forget(restored);

export async function undelete(entry: Deletion) {
  const restored = await api.restore(entry, entry.version);
  const details = entry.overwritten_by && ["What had overwritten it is in its history."];
  return { text: `Restored ${quoted(restored)}.`, details, undo: () => undoRestore(restored, entry) };
}

export function DeletedCard({ entry }: { entry: Deletion }) {
  return (
    <li class="card">
      <DeletedEntry entry={entry}>
        {entry.text !== undefined && <Action does={() => undelete(entry)}>Restore</Action>}
      </DeletedEntry>
    </li>
  );
}

/** A card's content. `children` are its buttons. */
export function DeletedEntry({ entry, children }: { entry: Deletion; children: ComponentChildren }) {
  const { id, deleted, overwritten_by, text } = entry;
  return (
    <>
      <header>
        <div>
          <EntryLink entry={entry} isRow />
          <p class="dim small">
            {deleted ? (
              <>
                deleted{deleted.source && ` by ${deleted.source}`} · <When date={deleted.date} />
              </>
            ) : (
              `${overwritten_by ? "overwritten" : "removed"} outside Inkwell`
            )}
          </p>
        </div>
        <a class="button" href={entryPath(id, "history")}>
          History
        </a>
        {children}
      </header>
      <p class="small">{text ?? "History has no copy of its last text."}</p>
    </>
  );
}
