import type { DeprecationCode } from "../../entry/deprecation.ts";
import { api, type Conflict } from "../api.ts";
import { moment } from "../format.ts";
import { Action, forget, quoted, review } from "../parts/actions.tsx";
import { Diff } from "../parts/diff.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { type Choice, oneByOne, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyList } from "./steady.tsx";

async function takeCopy({ kept, other }: Conflict) {
  const resolved = await api.resolve(kept, other.id);
  const undo = () => api.restore(resolved, kept.version).then(() => api.restore(other, other.version));
  return { text: `${quoted(resolved)} now has the other side of what clashed.`, undo };
}

const byWhom = ({ author, date }: Conflict["kept"]) =>
  [author && ` by ${author}`, date && `, ${moment(date)}`].filter(Boolean).join("");

const REJECTED: DeprecationCode = "not_chosen";

async function keepSuccessor(chosen: Conflict["kept"], rejected: Conflict["kept"]) {
  return {
    ...(await (chosen.retired ? review(chosen, "confirm") : review(rejected, "deprecate", REJECTED))),
    text: `Kept ${quoted(chosen)}${byWhom(chosen)}; the other is deprecated.`,
  };
}

const hasTwoAuthors = ({ kept, other }: Conflict) =>
  kept.author && other.author && kept.author !== other.author;

const CHOICES: Choice<Conflict>[] = [
  {
    label: "Keep the − side",
    labelFor: (conflict) =>
      conflict.kind !== "edit"
        ? "Keep the first"
        : hasTwoAuthors(conflict)
          ? `Keep ${conflict.kept.author}'s`
          : "Keep as it stands",
    key: "y",
    run: oneByOne("Settled", ({ kind, kept, other }) =>
      kind === "edit" ? forget(other) : keepSuccessor(kept, other),
    ),
  },
  {
    label: "Use the + side",
    labelFor: (conflict) =>
      conflict.kind !== "edit"
        ? "Keep the second"
        : hasTwoAuthors(conflict)
          ? `Use ${conflict.other.author}'s`
          : "Use the copy's",
    key: "o",
    run: oneByOne("Settled", (conflict) =>
      conflict.kind === "edit" ? takeCopy(conflict) : keepSuccessor(conflict.other, conflict.kept),
    ),
  },
];

function Edits({ conflict: { kept, other } }: { conflict: Conflict }) {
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
      <Choices />
      <Action does={entryPath(kept.id, "edit")} shortcut="e">
        Edit
      </Action>
    </header>
  );
}

function Successors({ conflict: { kept, other } }: { conflict: Conflict }) {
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
      <Choices />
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
            <ReviewList
              items={conflicts}
              answer={remote.data}
              idOf={({ kept, other }) => versionOf(kept) + versionOf(other)}
              choices={CHOICES}
              otherKeys={{ e: "Edit" }}
            >
              <ul>
                {conflicts.map((conflict) => (
                  <Item key={conflict.other.id} item={conflict} name={conflict.kept.title}>
                    {conflict.kind === "edit" ? (
                      <Edits conflict={conflict} />
                    ) : (
                      <Successors conflict={conflict} />
                    )}
                    <Diff before={conflict.before} after={conflict.after} />
                  </Item>
                ))}
              </ul>
            </ReviewList>
            <MoreFollow total={total} listed={conflicts.length} />
          </>
        )
      }
    </Loaded>
  );
}
