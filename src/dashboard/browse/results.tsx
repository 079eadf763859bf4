import { useLayoutEffect, useRef } from "preact/hooks";
import type { Listing } from "../api.ts";
import { counted, entries, number } from "../format.ts";
import { Action } from "../parts/actions.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { withQuery } from "../paths.ts";
import { useApp, useQuery } from "../shell/context.ts";
import { FromThePast } from "./from-the-past.tsx";
import { matcherFor } from "./marks.tsx";
import { Rows } from "./rows.tsx";
import { Trust } from "./trust.tsx";
import { namesNoOne, Unknown } from "./unknown.tsx";
import type { RemoteListing } from "./use-listing.ts";

const VERDICTS: Record<string, string> = {
  weak: "a weak match: these may not hold the answer",
  none: "nothing answers this; these are only the nearest",
};

export function Results({ remote }: { remote: RemoteListing }) {
  const pane = useRef<HTMLDivElement>(null);
  const { query } = useQuery();
  // The past has no types, tags or marks.
  const isFiltered = query.type || query.tags || query.stale || query.code_changed;
  const showsTrust = !(isFiltered || query.q || query.retired || query.as_of || remote.error);
  const { has_past, own_project } = useApp().overview;
  const isOwn = !query.project || query.project === own_project;
  const pastText =
    has_past && isOwn && !isFiltered && !query.trust && !remote.data?.page && remote.data?.text;
  const showsPast = Boolean(pastText);
  // Another list starts at its top. On a phone, it is the whole view that scrolls.
  useLayoutEffect(() => {
    for (const scrolled of [pane.current, pane.current?.closest("main")]) scrolled?.scrollTo(0, 0);
  }, [remote.data?.key]);
  return (
    <div class="results" ref={pane}>
      {showsTrust && (!query.project || remote.data) && <Trust />}
      {namesNoOne(remote.error) ? (
        <Unknown error={remote.error} field="project" />
      ) : (
        <Loaded remote={remote}>
          {({ text, ...listing }) => (
            <section aria-label="Results" aria-busy={remote.isBehind}>
              <Summary {...listing} hasPast={showsPast} />
              {listing.rows.length ? (
                <Rows rows={listing.rows} matcher={matcherFor(listing.search?.corrected ?? text ?? "")} />
              ) : (
                <NoResults text={text} />
              )}
              {listing.pages > 1 && <Pages {...listing} />}
            </section>
          )}
        </Loaded>
      )}
      {pastText && <FromThePast text={pastText} />}
    </div>
  );
}

function Summary({ total, search, hasPast }: Listing & { hasPast: boolean }) {
  return (
    <p class="summary" aria-live="polite">
      {search?.hasMore && "More than "}
      {search ? counted(total, "result") : entries(total)}
      {search?.corrected && ` for “${search.corrected}”`}
      {search?.hasMore && ` · the filters count the best ${number(total)}`}
      {search && total > 0 && VERDICTS[search.match] && (
        <span class="caution"> · {VERDICTS[search.match]}</span>
      )}
      {search?.unembedded ? ` · ${entries(search.unembedded)} not yet searchable by meaning` : ""}
      {hasPast && total > 0 && (
        <>
          {" "}
          · <a href="#from-the-past">then the past</a>
        </>
      )}
    </p>
  );
}

function Pages({ page, pages, search }: Listing) {
  const { href } = useQuery();
  return (
    <nav class="pages" aria-label="Pages">
      {page > 0 && (
        <a class="button" href={href({ page: page - 1 })}>
          Previous
        </a>
      )}
      <span class="dim">
        Page {number(page + 1)} of {search?.hasMore && "more than "}
        {number(pages)}
      </span>
      {page + 1 < pages && (
        <a class="button" href={href({ page: page + 1 })}>
          Next
        </a>
      )}
    </nav>
  );
}

function NoResults({ text }: { text?: string }) {
  const { total, has_past } = useApp().overview;
  // What the past has on it follows, and must not be pushed out of sight.
  if (text && has_past)
    return (
      <p class="actions">
        No entry matches. <Action does={withQuery("/new", { title: text })}>Write it down</Action>
      </p>
    );
  if (total === 0) {
    return (
      <Empty title="The memory is empty">
        Connect an agent with <code>inkwell setup claude-code</code>, bring notes in with{" "}
        <code>inkwell import</code>, or write the first one.
        <Action does="/new">Write an entry</Action>
      </Empty>
    );
  }
  return (
    <Empty title="Nothing matches">
      Try other words, or <a href="/">clear the search and filters</a>.
      {text && <Action does={withQuery("/new", { title: text })}>Write it down</Action>}
    </Empty>
  );
}
