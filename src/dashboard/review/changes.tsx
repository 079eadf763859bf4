import { useState } from "preact/hooks";
import { api, type Change } from "../api.ts";
import { counted, number } from "../format.ts";
import { Action, forget, quoted } from "../parts/actions.tsx";
import { Diff, DiffLines } from "../parts/diff.tsx";
import { EntryLink, When } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useApp } from "../shell/context.ts";
import type { Notice } from "../shell/notices.tsx";
import { store, stored } from "../storage.ts";
import { useSteadyList } from "./steady.tsx";

const LISTED_STEPS = 5;

interface Reviewed {
  marks: string[];
  until?: string;
}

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

function Card({ change, keep }: { change: Change; keep(marks: string[]): void }) {
  const { id, version, is_new, start_mark } = change;
  const revertAndKeep = async () => {
    const notice = await revert(change);
    // Reverting a new entry to its first text counts as having reviewed that text.
    if (start_mark && change.revert === "restore") keep([start_mark]);
    return notice;
  };
  return (
    <li class="card">
      <header>
        <div>
          <EntryLink entry={change} isRow />
          <Steps change={change} />
        </div>
        <button type="button" onClick={(event) => event.detail < 2 && keep([change.mark])}>
          Keep
        </button>
        {version && <Action does={entryPath(id, "edit")}>Correct</Action>}
        <a class="button" href={entryPath(id, "history")}>
          History
        </a>
        {change.revert && (
          <Action does={revertAndKeep} look="danger">
            Revert
          </Action>
        )}
      </header>
      <Diff before={change.before} after={change.after} isWhole={is_new} />
      {change.before === change.after && change.after && (
        <DiffLines lines={change.after.split("\n").map((line) => ` ${line}`)} />
      )}
    </li>
  );
}

/** "Keep" writes nothing to the store: it only marks the changes as reviewed in this browser. */
export function Changes() {
  const key = `reviewed:${useApp().session.team ?? ""}`;
  const load = (): Reviewed => stored(key) ?? { marks: stored("kept") ?? [] };
  const [reviewed, setReviewed] = useState(load);
  const {
    remote,
    items: changes,
    isWhole,
    updates,
  } = useSteadyList({
    load: () => api.changes(reviewed),
    itemsOf: ({ changes }) => changes,
    idOf: ({ id }) => id,
    settled: reviewed,
    followsLast: true,
  });
  const save = (next: Reviewed) => {
    store(key, next);
    setReviewed(next);
  };
  // Another tab may have added marks.
  const keep = (marks: string[]) => {
    const saved = load();
    save({ ...reviewed, ...saved, marks: [...new Set([...saved.marks, ...reviewed.marks, ...marks])] });
  };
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
        const keepShown = () => keep(changes.map(({ mark }) => mark));
        // What waits unseen is not kept.
        const keepAll = () => (isWhole || isPartial ? save({ marks: [], until: latest }) : keepShown());
        return (
          <>
            <div class="actions">
              <p class="dim grows">
                {counted(total, "entry has", "entries have")} changes that you have not reviewed, newest
                first.
                {isPartial && ` These are the first ${changes.length}; more follow as you settle them.`}
              </p>
              {isPartial && (
                <button type="button" onClick={(event) => event.detail < 2 && keepShown()}>
                  Keep these {changes.length}
                </button>
              )}
              <button type="button" onClick={(event) => event.detail < 2 && keepAll()}>
                {isPartial ? `Skip reviewing all ${number(total)}` : "Keep all"}
              </button>
            </div>
            {updates}
            <ul class="changes">
              {changes.map((change) => (
                <Card key={change.id} change={change} keep={keep} />
              ))}
            </ul>
          </>
        );
      }}
    </Loaded>
  );
}
