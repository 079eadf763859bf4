import type { DeprecationCode } from "../../entry/deprecation.ts";
import { api, type Conflict } from "../api.ts";
import { moment } from "../format.ts";
import { Action, forget, quoted, review } from "../parts/actions.tsx";
import { Diff } from "../parts/diff.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyList } from "./steady.tsx";

async function takeCopy({ kept, other }: Conflict) {
  const resolved = await api.resolve(kept, other.id);
  const undo = () => api.restore(resolved, kept.version).then(() => api.restore(other, other.version));
  return { text: `${quoted(resolved)} now has the other side of what clashed.`, undo };
}

const byWhom = ({ author, date }: Conflict["kept"]) =>
  [author && ` by ${author}`, date && `, ${moment(date)}`].filter(Boolean).join("");

function Edits({ conflict }: { conflict: Conflict }) {
  const { kept, other } = conflict;
  const hasTwoAuthors = kept.author && other.author && kept.author !== other.author;
  return (
    <header>
      <div>
        <EntryLink entry={kept} isRow />
        <ul class="dim small">
          <li>− stands now{byWhom(kept)}</li>
          <li>
            + is in <a href={entryPath(other.id)}>the conflict copy</a>
            {byWhom(other)}
          </li>
        </ul>
      </div>
      <Action does={() => forget(other)}>
        {hasTwoAuthors ? `Keep ${kept.author}'s` : "Keep as it stands"}
      </Action>
      <Action does={() => takeCopy(conflict)}>
        {hasTwoAuthors ? `Use ${other.author}'s` : "Use the copy's"}
      </Action>
      <Action does={entryPath(kept.id, "edit")}>Edit</Action>
    </header>
  );
}

function Successors({ conflict: { kept, other } }: { conflict: Conflict }) {
  const reason: DeprecationCode = "not_chosen";
  const keep = async (chosen: typeof kept, rejected: typeof kept) => ({
    ...(await (chosen.retired ? review(chosen, "confirm") : review(rejected, "deprecate", reason))),
    text: `Kept ${quoted(chosen)}${byWhom(chosen)}; the other is deprecated.`,
  });
  return (
    <header>
      <div>
        <EntryLink entry={kept} isRow />
        <ul class="dim small">
          <li>Two entries replace the same one.</li>
          <li>− is the first, above{byWhom(kept)}</li>
          <li>
            + is the second, <a href={entryPath(other.id)}>{other.title}</a>
            {byWhom(other)}
          </li>
        </ul>
      </div>
      <Action does={() => keep(kept, other)}>Keep the first</Action>
      <Action does={() => keep(other, kept)}>Keep the second</Action>
    </header>
  );
}

export function Conflicts() {
  const {
    remote,
    items: conflicts,
    updates,
  } = useSteadyList({
    load: api.conflicts,
    itemsOf: ({ conflicts }) => conflicts,
    idOf: ({ other }) => other.id,
  });
  return (
    <Loaded remote={remote}>
      {({ total }) =>
        total === 0 ? (
          <Empty title="No sync conflicts">
            When two people change the same lines of a shared entry, both texts wait here.
          </Empty>
        ) : (
          <>
            {updates}
            <ul>
              {conflicts.map((conflict) => (
                <li class="card" key={conflict.other.id}>
                  {conflict.kind === "edit" ? (
                    <Edits conflict={conflict} />
                  ) : (
                    <Successors conflict={conflict} />
                  )}
                  <Diff before={conflict.before} after={conflict.after} />
                </li>
              ))}
            </ul>
            <MoreFollow total={total} listed={conflicts.length} />
          </>
        )
      }
    </Loaded>
  );
}
