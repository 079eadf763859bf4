import { api } from "../api.ts";
import { DeletedCard } from "../parts/deleted-card.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useRemote } from "../shell/remote.ts";

/** The page of an entry that is not there. If it was deleted, it offers to restore it. */
export function Missing({ id }: { id: string }) {
  return (
    <Loaded remote={useRemote(() => api.deletion(id), id)}>
      {(deletion) =>
        deletion ? (
          <div class="page">
            <Empty title={`This entry has been ${deletion.overwritten_by ? "overwritten" : "deleted"}`}>
              Restore it as it was, or{" "}
              <a href={entryPath(deletion.id, "history")}>restore it from its history</a>.
            </Empty>
            <ul>
              <DeletedCard entry={deletion} />
            </ul>
          </div>
        ) : (
          <Empty title="There is no such entry">
            Check the address, or look among the <a href="/review/deleted">deleted entries</a>.
          </Empty>
        )
      }
    </Loaded>
  );
}
