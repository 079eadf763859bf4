import { api } from "../api.ts";
import { entries as counted } from "../format.ts";
import { DeletedCard } from "../parts/deleted-card.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useQuery } from "../shell/context.ts";
import { useSteadyList } from "./steady.tsx";

const PAGE = 50;

export function Deleted() {
  const { query, set } = useQuery();
  const limit = Number(query.limit) || PAGE;
  const { title = "" } = query;
  const {
    remote,
    items: entries,
    updates,
  } = useSteadyList({
    load: () => api.deleted({ limit, title }),
    itemsOf: ({ entries }) => entries,
    idOf: ({ id }) => id,
    filter: `${limit} ${title}`,
  });
  return (
    <Loaded remote={remote}>
      {({ total }) =>
        total === 0 && !title ? (
          <Empty title="Nothing is deleted">A deleted entry waits here, unless it was purged.</Empty>
        ) : (
          <>
            <div class="actions">
              <p class="dim grows">{counted(total)} deleted, the latest first.</p>
              <input
                type="search"
                aria-label="Filter by title"
                placeholder="Filter by title"
                value={title}
                onInput={({ currentTarget }) => set({ title: currentTarget.value })}
              />
            </div>
            {updates}
            <ul>
              {entries.map((entry) => (
                <DeletedCard key={entry.id} entry={entry} />
              ))}
            </ul>
            {total > limit && (
              <button type="button" onClick={() => set({ limit: limit + PAGE })}>
                Show more
              </button>
            )}
          </>
        )
      }
    </Loaded>
  );
}
