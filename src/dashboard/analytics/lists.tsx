import type { ComponentChildren } from "preact";
import type { Analytics } from "../api.ts";
import { day, number } from "../format.ts";
import { EntryLink } from "../parts/labels.tsx";
import { type Query, withQuery } from "../paths.ts";
import { useApp, useQuery } from "../shell/context.ts";

/** For each list, the field of the URL that holds its length. */
const FIELDS = ["missing", "weak", "unused", "recalled", "delivered", "refused", "unhelpful"] as const;
const FIRST_ROWS = 50;
const MORE_ROWS = 500;

const lengthOf = (query: Query, field: string) => Math.max(FIRST_ROWS, Number(query[field]) || 0);
export const longestList = (query: Query) => Math.max(...FIELDS.map((field) => lengthOf(query, field)));

interface ListProps {
  field: (typeof FIELDS)[number];
  title: string;
  hint: ComponentChildren;
  none: string;
  total: number;
  children: ComponentChildren[];
}

function List({ field, title, hint, none, total, children }: ListProps) {
  const { query, set } = useQuery();
  const rows = children.slice(0, lengthOf(query, field));
  const more = Math.min(total - rows.length, MORE_ROWS);
  return (
    <section class="card ranking" aria-label={title}>
      <header>
        <h2>
          {title} {total > 0 && <span class="pill">{number(total)}</span>}
        </h2>
        <p class="dim small">{hint}</p>
      </header>
      {rows.length ? <ul>{rows}</ul> : <p class="dim finding">{none}</p>}
      {more > 0 && (
        <footer class="finding">
          <p class="dim small">
            Showing {number(rows.length)} of {number(total)}
          </p>
          <button type="button" onClick={() => set({ [field]: rows.length + MORE_ROWS })}>
            Show {number(more)} more
          </button>
        </footer>
      )}
    </section>
  );
}

const row = (entry: { id: string; title: string; type?: string }, detail: string) => (
  <li key={entry.id}>
    <EntryLink entry={entry} isRow />
    <span class="count">{detail}</span>
  </li>
);

type Filters = NonNullable<Analytics["zero_hit_queries"][number]["filters"]>;

function searchPath(q: string, filters: Filters = {}): string {
  const {
    project,
    part_of,
    tags,
    entry_type: type,
    include_superseded: retired,
    as_of,
    stale,
    code_changed,
  } = filters;
  return withQuery("/", {
    q,
    project: project ?? part_of?.[0],
    tags: tags?.join(),
    type,
    retired,
    as_of,
    stale,
    code_changed,
  });
}

function filterWords(filters: Filters, titleOf: (id: string) => string): string {
  const { project, part_of = [], tags = [], entry_type, resource, since, as_of } = filters;
  const words = [
    ...[project ?? [], part_of].flat().map((id) => `in ${titleOf(id)}`),
    ...tags.map((tag) => `#${tag}`),
    entry_type && `of type ${entry_type}`,
    resource && `about ${resource}`,
    since && `since ${day(since)}`,
    as_of && `true on ${day(as_of)}`,
    filters.stale && "stale only",
    filters.code_changed && "code changed",
    filters.include_superseded && "with retired",
  ];
  return words.filter(Boolean).join(", ");
}

export function Lists({ data }: { data: Analytics }) {
  const { read_only } = useApp().session;
  const { projects } = useApp().overview;
  const titleOf = (id: string) => projects.find((project) => project.id === id)?.title ?? id;
  const question = ({ query, filters, count }: Analytics["zero_hit_queries"][number]) => (
    <li key={JSON.stringify([query, filters])}>
      <a class="entry-link" href={searchPath(query, filters)} data-row>
        <span>
          {query}
          {filters && <span class="dim"> {filterWords(filters, titleOf)}</span>}
        </span>
      </a>
      <span class="count">{number(count)}×</span>
      {!read_only && <a href={withQuery("/new", { title: query })}>Answer</a>}
    </li>
  );
  return (
    <>
      <List
        field="missing"
        title="Questions that found nothing"
        hint={
          data.pending_queries
            ? `Asking ${number(data.pending_queries)} again…`
            : "What is still missing from the memory"
        }
        none="No question from this period is left unanswered."
        total={data.totals.zero_hit_queries}
      >
        {data.zero_hit_queries.map(question)}
      </List>
      <List
        field="weak"
        title="Questions with a weak match"
        hint="An answer may be missing, or badly titled"
        none="No question from this period has only a weak match."
        total={data.totals.weak_queries}
      >
        {data.weak_queries.map(question)}
      </List>
      <List
        field="delivered"
        title="Delivered by hooks"
        hint="On a prompt, a file or an error; the brief is left out"
        none="No hook delivered an entry in this period."
        total={data.totals.most_delivered}
      >
        {data.most_delivered.map((entry) => row(entry, `${number(entry.count)}×`))}
      </List>
      <List
        field="refused"
        title="Rules that held a call back"
        hint="A command or an edit was refused once, with the rule"
        none="No call was held back in this period."
        total={data.totals.most_refused}
      >
        {data.most_refused.map((entry) => row(entry, `${number(entry.count)}×`))}
      </List>
      <List
        field="unhelpful"
        title="Of no use to agents"
        hint={<a href="/review/unhelpful">Read why, and settle them</a>}
        none="No agent's flag is open."
        total={data.totals.unhelpful}
      >
        {data.unhelpful.map((entry) => row(entry, `${number(entry.count)}×`))}
      </List>
      <List
        field="unused"
        title="Never used"
        hint="By a search, a recall, a hook or the brief; oldest first"
        none="There is no unused entry."
        total={data.never_used.count}
      >
        {data.never_used.entries.map((entry) => row(entry, day(entry.date)))}
      </List>
      <List
        field="recalled"
        title="Most recalled"
        hint="Over all time"
        none="No agent has recalled an entry yet."
        total={data.totals.most_recalled}
      >
        {data.most_recalled.map((entry) => row(entry, `${number(entry.count)}×`))}
      </List>
    </>
  );
}
