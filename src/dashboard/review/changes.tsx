import { api, type Change } from "../api.ts";
import { counted, number } from "../format.ts";
import { Action, forget, quoted } from "../parts/actions.tsx";
import { Diff, DiffLines } from "../parts/diff.tsx";
import { EntryLink, When } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import type { Notice } from "../shell/notices.tsx";
import { type Choice, KEEP, keep, oneByOne } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { useSteadyList } from "./steady.tsx";

const LISTED_STEPS = 5;

async function revert(change: Change): Promise<Notice> {
  const { id, version, start_version } = change;
  const seen = { id, version: version ?? start_version };
  if (change.ends_project && (await api.entry(id))?.members)
    throw new Error(`Nothing was done: entries now belong to ${quoted(change)}. Revert or move them first.`);
  if (change.revert === "forget") return forget({ ...change, ...seen });
  const { replaced_by } = change;
  const unlinked = replaced_by ? await api.restore(seen) : seen;
  const reverted =
    replaced_by && change.before === change.after ? unlinked : await api.restore(unlinked, start_version);
  const undo = async () => {
    if (!version) return api.forget(reverted);
    const restored = await api.restore(reverted, unlinked.version);
    return replaced_by && api.settlePair(restored, "replace", replaced_by.id);
  };
  return { text: `Reverted ${quoted(change)}.`, undo };
}

function Steps({
  change: { steps, supersedes, replaced_by, has_outside_edit, members },
}: {
  change: Change;
}) {
  return (
    <ul class="dim small">
      {supersedes.map(({ id, title }) => (
        <li key={id}>
          supersedes <a href={entryPath(id)}>{title}</a>
        </li>
      ))}
      {members > 0 && (
        <li>{counted(members, "entry belongs", "entries belong")} to it; revert or move those first</li>
      )}
      {has_outside_edit && <li>also edited outside Inkwell; Revert undoes that too</li>}
      {replaced_by && (
        <li>
          replaced by <a href={entryPath(replaced_by.id)}>{replaced_by.title}</a>
        </li>
      )}
      {steps.slice(0, LISTED_STEPS).map(({ action, source, date, reason }, i) => (
        <li key={i}>
          {action}
          {source && ` · ${source}`} · <When date={date} />
          {reason && ` · ${reason}`}
        </li>
      ))}
      {steps.length > LISTED_STEPS && <li>and {counted(steps.length - LISTED_STEPS, "earlier change")}</li>}
    </ul>
  );
}

async function revertAndKeep(change: Change): Promise<Notice> {
  const notice = await revert(change);
  // Reverting a new entry to its first text counts as having reviewed that text.
  if (change.start_mark && change.revert === "restore") await api.keep({ marks: [change.start_mark] });
  return notice;
}

const REVERT: Choice<Change> = {
  label: "Revert",
  key: "r",
  look: "danger",
  suits: (change) => change.revert !== undefined,
  run: oneByOne("Reverted", revertAndKeep),
};

function Card({ change }: { change: Change }) {
  const { id, version, is_new } = change;
  return (
    <Item item={change} name={change.title}>
      <header>
        <div>
          <EntryLink entry={change} isRow />
          <Steps change={change} />
        </div>
        <Choices />
        {version && (
          <Action does={entryPath(id, "edit")} shortcut="e">
            Correct
          </Action>
        )}
        <a class="button" href={entryPath(id, "history")} data-key="h">
          History
        </a>
      </header>
      <Diff before={change.before} after={change.after} isWhole={is_new} />
      {change.before === change.after && change.after && (
        <DiffLines lines={change.after.split("\n").map((line) => ` ${line}`)} />
      )}
    </Item>
  );
}

export function Changes() {
  const {
    remote,
    items: changes,
    updates,
  } = useSteadyList({
    load: api.changes,
    itemsOf: ({ changes }) => changes,
    idOf: ({ id }) => id,
    followsLast: true,
  });
  return (
    <Loaded remote={remote}>
      {({ total, latest, changes: { length: listed } }) => {
        if (total === 0)
          return (
            <Empty title="Nothing new">
              What agents write appears here as it happens, to keep or revert.
            </Empty>
          );
        const isPartial = total > listed;
        return (
          <>
            <div class="actions">
              <p class="dim grows">
                {counted(total, "entry has", "entries have")} changes that you have not reviewed, newest
                first.
                {isPartial && ` These are the first ${changes.length}; more follow as you settle them.`}
              </p>
              {/* What waits unseen is not kept. */}
              <Action does={() => KEEP.run(changes)}>
                {isPartial ? `Keep these ${changes.length}` : "Keep all"}
              </Action>
              {isPartial && (
                <Action does={() => keep({ until: latest }, "all the changes")}>
                  Skip reviewing all {number(total)}
                </Action>
              )}
            </div>
            {updates}
            <ReviewList<Change>
              items={changes}
              answer={remote.data}
              idOf={({ id, mark, version }) => `${id} ${mark} ${version}`}
              choices={[KEEP, REVERT]}
              otherKeys={{ e: "Correct", h: "History" }}
            >
              <ul class="changes">
                {changes.map((change) => (
                  <Card key={change.id} change={change} />
                ))}
              </ul>
            </ReviewList>
          </>
        );
      }}
    </Loaded>
  );
}
