// What every review list has: choices on each item, keys for them, a selection, and one undo for all of it.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { number } from "../format.ts";
import { ReasonFields } from "../parts/still-true.tsx";
import { useApp } from "../shell/context.ts";
import type { Choice } from "./choices.ts";

interface List<T> {
  choices: Choice<T>[];
  isSelected(item: T): boolean;
  isSettling(item: T): boolean;
  toggle(item: T): void;
  choose(choice: Choice<T>, items: T[], event: MouseEvent): void;
}

const ListContext = createContext<List<unknown>>(undefined as never);
const ItemContext = createContext<unknown>(undefined);

interface Props<T> {
  items: T[];
  /** The server's answer that they come from. A settled item stays dimmed until the next. */
  answer: unknown;
  /** It must change with what the item shows, so that nothing stays selected that the user has not seen. */
  idOf(item: T): string;
  choices: Choice<T>[];
  /** The keys of an item's other buttons, with their labels. */
  otherKeys?: Record<string, string | false>;
  /** The `Item`s, in any layout. */
  children: ComponentChildren;
}

const suited = <T,>({ suits = () => true }: Choice<T>, items: T[]) => items.filter((item) => suits(item));

const hasChoice = <T,>(choices: Choice<T>[], item: T) =>
  choices.some((choice) => suited(choice, [item]).length > 0);

export function ReviewList<T>({ items, answer, idOf, choices, otherKeys = {}, children }: Props<T>) {
  const { act, session } = useApp();
  const [selected, setSelected] = useState(new Set<string>());
  const [settling, setSettling] = useState(new Set<string>());
  const [asking, setAsking] = useState<{ choice: Choice<T>; chosen: T[] }>();
  const work = useRef({ queue: Promise.resolve(), done: new Set<string>() }).current;
  useEffect(() => {
    const { done } = work;
    work.done = new Set();
    if (done.size) setSettling((was) => was.difference(done));
  }, [answer]);

  const settle = (choice: Choice<T>, chosen: T[], reason?: string) => {
    const ids = new Set(chosen.map(idOf));
    setAsking(undefined);
    setSelected((was) => was.difference(ids));
    setSettling((was) => was.union(ids));
    // Keys come faster than writes end, and none may be dropped.
    work.queue = work.queue.then(async () => {
      let isDone = false;
      await act(async () => {
        const notice = await choice.run(chosen, reason);
        isDone = !notice.isError;
        return notice;
      });
      if (isDone) work.done = work.done.union(ids);
      else setSettling((was) => was.difference(ids));
    });
  };
  const list: List<T> = {
    choices,
    isSelected: (item) => selected.has(idOf(item)),
    isSettling: (item) => settling.has(idOf(item)),
    toggle: (item) => setSelected((was) => was.symmetricDifference(new Set([idOf(item)]))),
    choose(choice, chosen, { detail, currentTarget }) {
      // By the second click of a double click, the next item has moved under the pointer.
      if (detail > 1) return;
      focusAfter((currentTarget as Element).closest("[data-item]"), detail === 0);
      if (chosen.some((item) => choice.needsReason?.(item))) setAsking({ choice, chosen });
      else settle(choice, chosen);
    },
  };
  const open = items.filter((item) => !list.isSettling(item) && hasChoice(choices, item));
  const chosen = open.filter(list.isSelected);
  const isAll = chosen.length > 0 && chosen.length === open.length;
  return (
    <ListContext.Provider value={list as List<unknown>}>
      {!session.read_only && items.length > 0 && (
        <div class="actions bulk">
          <label class="check">
            <input
              type="checkbox"
              data-key="a"
              checked={isAll}
              onChange={() => setSelected(new Set(isAll ? [] : open.map(idOf)))}
            />
            Select all
          </label>
          {asking ? (
            <Reason
              onGiven={(reason) => settle(asking.choice, asking.chosen, reason)}
              onCancel={() => setAsking(undefined)}
            />
          ) : chosen.length > 0 ? (
            choices.map((choice) => {
              const some = suited(choice, chosen);
              // It stays when it suits none, so that its key does not act on an item that is not selected.
              return (
                <button
                  key={choice.label}
                  type="button"
                  class={choice.look}
                  data-key={choice.key}
                  disabled={some.length === 0}
                  onClick={(event) => list.choose(choice, some, event)}
                >
                  {choice.label} ({number(some.length)})
                </button>
              );
            })
          ) : (
            <Keys
              choices={[
                ...choices,
                ...Object.entries(otherKeys).flatMap(([key, label]) => (label ? { key, label } : [])),
              ]}
            />
          )}
        </div>
      )}
      {children}
    </ListContext.Provider>
  );
}

/** Moves on to the next item that is still open, or back to the one before. */
function focusAfter(item: Element | null, scrolls: boolean): void {
  const items = [...document.querySelectorAll("[data-item]:not([inert])")];
  const at = item ? items.indexOf(item) : -1;
  const next = at < 0 ? undefined : (items[at + 1] ?? items[at - 1]);
  next?.querySelector<HTMLElement>("[data-row]")?.focus({ preventScroll: !scrolls });
}

function Keys({ choices }: { choices: { key: string; label: string }[] }) {
  const keys = [
    { key: "j k", label: "Move" },
    { key: "x", label: "Select" },
    ...choices,
    { key: "u", label: "Undo" },
  ];
  return (
    <p class="keys dim small wide-only">
      {keys.map(({ key, label }) => (
        <span key={key}>
          <kbd>{key}</kbd> {label.toLowerCase()}
        </span>
      ))}
    </p>
  );
}

function Reason({ onGiven, onCancel }: { onGiven(reason: string): void; onCancel(): void }) {
  // Typing takes the focus out of the list, so it goes back to where it was.
  const [last] = useState(() => document.activeElement as HTMLElement | null);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onGiven(String(new FormData(event.target as HTMLFormElement).get("reason")));
    last?.focus();
  };
  return (
    <form class="actions grows" onSubmit={submit} onKeyDown={({ key }) => key === "Escape" && onCancel()}>
      <ReasonFields look="grows" />
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </form>
  );
}

interface ItemProps {
  item: unknown;
  /** For its checkbox. */
  name: string;
  look?: "card" | "finding";
  children: ComponentChildren;
}

export function Item({ item, name, look = "card", children }: ItemProps) {
  const { choices, isSelected, isSettling, toggle } = useContext(ListContext);
  const canSelect = !useApp().session.read_only && hasChoice(choices, item);
  return (
    <li class={look} data-item inert={isSettling(item)}>
      <ItemContext.Provider value={item}>{children}</ItemContext.Provider>
      {canSelect && (
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          data-key="x"
          checked={isSelected(item)}
          onChange={() => toggle(item)}
        />
      )}
    </li>
  );
}

/** The buttons of the `Item` around it. */
export function Choices() {
  const { choices, choose } = useContext(ListContext);
  const item = useContext(ItemContext);
  if (useApp().session.read_only) return null;
  return (
    <>
      {choices
        .filter((choice) => suited(choice, [item]).length)
        .map((choice) => (
          <button
            key={choice.label}
            type="button"
            class={choice.look}
            data-key={choice.key}
            onClick={(event) => choose(choice, [item], event)}
          >
            {choice.labelFor?.(item) ?? choice.label}
          </button>
        ))}
    </>
  );
}
