import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { QueryFlag, QuerySelect } from "../parts/controls.tsx";
import { entryPath, withQuery } from "../paths.ts";
import { useQuery, useTitle } from "../shell/context.ts";
import { Facets } from "./facets.tsx";
import { Results } from "./results.tsx";
import { useListing } from "./use-listing.ts";

const MODES = [
  ["", "Keyword and meaning"],
  ["keyword", "Keyword"],
  ["semantic", "Meaning"],
  ["literal", "Exact text"],
];
const STANDINGS = [
  ["", "Any standing"],
  ["verified", "Verified"],
  ["unchecked", "Unchecked"],
  ["doubt", "In doubt"],
  ["broken", "Broken rules"],
];
const ORDERS = [
  ["", "Newest first"],
  ["title", "By title"],
];

export function Browse() {
  const { query, set } = useQuery();
  const [showsFilters, setShowsFilters] = useState(false);
  const { remote, openFirst } = useListing();
  const box = useRef<HTMLInputElement>(null);
  useTitle(query.q ?? "Entries");
  useLayoutEffect(() => {
    // On a phone the keyboard would cover the list.
    if (matchMedia("(pointer: fine)").matches) box.current?.focus({ preventScroll: true });
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    openFirst();
  };
  return (
    <div class={showsFilters ? "browse shows-filters" : "browse"}>
      <h1 class="unseen">Entries</h1>
      <search>
        <form onSubmit={submit}>
          <input
            ref={box}
            type="search"
            aria-label="Search"
            autocomplete="off"
            spellcheck={false}
            placeholder='Search: plain words, "a phrase", -word, prefix*'
            value={query.q ?? ""}
            onInput={({ currentTarget }) => set({ q: currentTarget.value, page: 0 })}
          />
          <button
            type="button"
            class="narrow-only"
            aria-expanded={showsFilters}
            onClick={() => setShowsFilters(!showsFilters)}
          >
            Filters
          </button>
        </form>
        <div class="filters">
          {query.q ? (
            <QuerySelect field="mode" label="Search by" options={MODES} />
          ) : (
            <QuerySelect field="sort" label="Order" options={ORDERS} />
          )}
          <QuerySelect field="trust" label="Standing" options={STANDINGS} />
          <QueryFlag field="stale" label="Stale only" />
          <QueryFlag field="code_changed" label="Code changed" />
          <QueryFlag field="retired" label="With retired" />
          <label class="check">
            True on
            <input
              type="date"
              value={query.as_of ?? ""}
              onChange={({ currentTarget }) => set({ as_of: currentTarget.value, page: 0 })}
            />
          </label>
          {query.project && <a href={entryPath(query.project)}>About this project</a>}
          {query.project && <a href={withQuery("/graph", { project: query.project })}>Its graph</a>}
        </div>
      </search>
      <Facets facets={remote.data?.facets} />
      <Results remote={remote} />
    </div>
  );
}
