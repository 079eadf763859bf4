import { api } from "../api.ts";
import { counted } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Action } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useRemote } from "../shell/remote.ts";
import { DEPRECATE, KEEP, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyOrder } from "./steady.tsx";

function Flagged({ total, entries }: Awaited<ReturnType<typeof api.unhelpful>>) {
  const notes = useSteadyOrder(entries, ({ id }) => id);
  if (total === 0)
    return (
      <Empty title="No entry is flagged">
        An agent can say that an entry it was shown was of no use. It then waits here.
      </Empty>
    );
  return (
    <>
      <p class="dim actions">
        Agents found {counted(total, "entry", "entries")} of no use. If one came at the wrong time, narrow its
        title, cues or resource.
      </p>
      <ReviewList<(typeof notes)[number]>
        items={notes}
        otherKeys={{ e: "Correct" }}
        answer={entries}
        idOf={(note) => versionOf(note) + note.mark}
        choices={[KEEP, DEPRECATE]}
      >
        <ul>
          {notes.map((note) => (
            <Item key={note.id} item={note} name={note.title}>
              <header>
                <div>
                  <EntryLink entry={note} isRow />
                </div>
                <Choices />
                {!note.is_source && (
                  <Action does={entryPath(note.id, "edit")} shortcut="e">
                    Correct
                  </Action>
                )}
              </header>
              <div class="sides">
                <Markdown text={note.content} from={note.id} title={note.title} />
                <div>
                  <p class="dim small">Flagged {counted(note.count, "time")}</p>
                  {note.reasons.map((reason) => (
                    <p key={reason}>“{reason}”</p>
                  ))}
                </div>
              </div>
            </Item>
          ))}
        </ul>
      </ReviewList>
      <MoreFollow total={total} listed={notes.length} />
    </>
  );
}

export function Unhelpful() {
  return <Loaded remote={useRemote(api.unhelpful)}>{(answer) => <Flagged {...answer} />}</Loaded>;
}
