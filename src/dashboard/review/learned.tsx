import { useState } from "preact/hooks";
import { api } from "../api.ts";
import { entries as counted } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Action, share } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { PastItem, useRefs } from "../parts/past.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useApp } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { type Choice, DISCARD, KEEP, oneByOne, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyOrder } from "./steady.tsx";

type Answer = Awaited<ReturnType<typeof api.learned>>;
type Note = Answer["entries"][number];

const SHARE: Choice<Note> = {
  label: "Share",
  key: "s",
  suits: (note) => note.can_share,
  run: oneByOne("Shared", share),
};

function Card({ note }: { note: Note }) {
  const refs = useRefs(note.source);
  const [showsSource, setShowsSource] = useState(false);
  const rules = [
    ["Holds back", note.commands],
    ["Applies to", note.applies_to],
  ] as const;
  return (
    <Item item={note} name={note.title}>
      <header>
        <div>
          <EntryLink entry={note} isRow />
        </div>
        <Choices />
        <Action does={entryPath(note.id, "edit")} shortcut="e">
          Correct
        </Action>
        {refs.length > 0 && (
          <button
            type="button"
            data-key="o"
            aria-expanded={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          >
            Origin
          </button>
        )}
      </header>
      <div class="sides">
        <div>
          <Markdown text={note.content} from={note.id} title={note.title} />
          {rules.map(([label, patterns]) =>
            patterns?.length ? (
              <p key={label} class="dim small">
                {label}: <code>{patterns.join(", ")}</code>
              </p>
            ) : null,
          )}
        </div>
        {showsSource && (
          <div>
            {refs.map((ref) => (
              <PastItem key={ref} at={ref} />
            ))}
          </div>
        )}
      </div>
    </Item>
  );
}

function Notes({ total, entries }: Answer) {
  const notes = useSteadyOrder(entries, ({ id }) => id);
  const { has_past } = useApp().overview;
  if (total === 0)
    return (
      <Empty title="Nothing learned is waiting">
        Tell your agent: “Learn from this repository's past with Inkwell.” What it stores waits here, and is
        private.
      </Empty>
    );
  const canShare = notes.some((note) => note.can_share);
  return (
    <>
      <p class="dim actions">
        {counted(total)} that agents learned from the past, private and in use already.
        {!canShare && " To share any, run “inkwell init” in the checkout, and start the dashboard there."}
      </p>
      <ReviewList
        items={notes}
        otherKeys={{ e: "Correct", o: has_past && "Origin" }}
        answer={entries}
        idOf={versionOf}
        choices={canShare ? [KEEP, SHARE, DISCARD] : [KEEP, DISCARD]}
      >
        <ul>
          {notes.map((note) => (
            <Card key={note.id} note={note} />
          ))}
        </ul>
      </ReviewList>
      <MoreFollow total={total} listed={notes.length} />
    </>
  );
}

export function Learned() {
  return <Loaded remote={useRemote(api.learned)}>{(answer) => <Notes {...answer} />}</Loaded>;
}
