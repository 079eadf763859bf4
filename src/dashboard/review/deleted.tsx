import { api, type Deletion } from "../api.ts";
import { entries as counted } from "../format.ts";
import { DeletedEntry, undelete } from "../parts/deleted-card.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useQuery } from "../shell/context.ts";
import { type Choice, oneByOne, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { useSteadyList } from "./steady.tsx";

const PAGE = 50;

const RESTORE: Choice<Deletion> = {
  label: "Restore",
  key: "r",
  suits: ({ text }) => text !== undefined,
  run: oneByOne("Restored", undelete),
};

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
            <ReviewList items={entries} answer={remote.data} idOf={versionOf} choices={[RESTORE]}>
              <ul>
                {entries.map((entry) => (
                  <Item key={entry.id} item={entry} name={entry.title}>
                    <DeletedEntry entry={entry}>
                      <Choices />
                    </DeletedEntry>
                  </Item>
                ))}
              </ul>
            </ReviewList>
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
