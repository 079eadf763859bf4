import { useContext, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../format.ts";
import { Revision } from "../shell/live.ts";
import { useRemote } from "../shell/remote.ts";

interface List<Data, Item> {
  load(): Promise<Data>;
  itemsOf(data: Data): Item[];
  idOf(item: Item): string;
  /** Changes when the user asks for another list. */
  filter?: unknown;
  /** The last item may change in place: its buttons are at its top, and nothing is below it. */
  followsLast?: boolean;
}

interface Shown<Data, Item> {
  data: Data;
  items: Item[];
  /** The ids that have been shown, in their order. An undo puts an item back in its place. */
  order: string[];
  actions: number;
  filter: unknown;
}

/**
 * A list that holds still, so that no click lands on another item than the one it was aimed at. Others' changes
 * wait until the user asks for them. The user's own actions update the items, but put no new one above them.
 */
export function useSteadyList<Data, Item>(list: List<Data, Item>) {
  const { load, itemsOf, idOf, filter, followsLast } = list;
  const actions = useContext(Revision).own;
  const remote = useRemote(async () => ({ data: await load(), actions, filter }), filter);
  const shown = useRef<Shown<Data, Item> | undefined>(undefined);
  const [, redraw] = useState(0);
  const [answer, was] = [remote.data, shown.current];
  const fresh = new Map((answer ? itemsOf(answer.data) : []).map((item) => [idOf(item), item]));
  const ids = [...fresh.keys()];
  const showing = (order: string[]) =>
    answer && { ...answer, order, items: order.flatMap((id) => fresh.get(id) ?? []) };

  // No click can go astray in a list that was empty, or that becomes so.
  if (!was?.items.length || ids.length === 0 || was.filter !== answer?.filter) shown.current = showing(ids);
  else if (was.actions !== answer?.actions) {
    const following = ids.slice(ids.findLastIndex((id) => was.order.includes(id)) + 1);
    shown.current = showing([...was.order, ...following]);
  } else if (followsLast)
    was.items = was.items.map((item, i, all) => (i === all.length - 1 && fresh.get(idOf(item))) || item);

  const { data, items = [] } = shown.current ?? {};
  const texts = new Map(items.map((item) => [idOf(item), JSON.stringify(item)]));
  const waiting = [...new Set([...ids, ...texts.keys()])].filter(
    (id) => texts.get(id) !== JSON.stringify(fresh.get(id)),
  ).length;
  const showAll = () => {
    shown.current = undefined;
    redraw((count) => count + 1);
  };
  return {
    remote: { ...remote, data: waiting ? data : answer?.data },
    items,
    /** It floats, and so moves nothing. */
    updates: (
      <div class="updates" aria-live="polite">
        {waiting > 0 && (
          <button type="button" class="primary" onClick={showAll}>
            Show {counted(waiting, "update")}
          </button>
        )}
      </div>
    ),
  };
}

/** For a list that stays live: the items in the order in which they first came, so that a new one moves no other. */
export function useSteadyOrder<T>(items: T[], keyOf: (item: T) => string): T[] {
  const places = useRef(new Map<string, number>()).current;
  return useMemo(() => {
    for (const key of items.map(keyOf)) if (!places.has(key)) places.set(key, places.size);
    return items.toSorted((a, b) => (places.get(keyOf(a)) ?? 0) - (places.get(keyOf(b)) ?? 0));
  }, [items]);
}
