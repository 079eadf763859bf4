import { api } from "../api.ts";
import { counted, entries as countedEntries } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Action, pin, review } from "../parts/actions.tsx";
import { Causes } from "../parts/causes.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { firstToSettle } from "../parts/still-true.tsx";
import { entryPath } from "../paths.ts";
import { useRemote } from "../shell/remote.ts";
import { type Choice, DEPRECATE, oneByOne, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyOrder } from "./steady.tsx";

type Answer = Awaited<ReturnType<typeof api.stale>>;
type Marked = Answer["entries"][number];

const CONFIRM: Choice<Marked> = {
  label: "Still true",
  key: "y",
  suits: ({ because }) => !firstToSettle(because),
  needsReason: ({ needs_reason }) => needs_reason,
  run: oneByOne("Confirmed", (entry, reason) =>
    review(entry, "confirm", entry.needs_reason ? reason : undefined),
  ),
};
const UNPIN: Choice<Marked> = {
  label: "Unpin",
  key: "p",
  run: oneByOne("Unpinned", (entry) => pin(entry, false)),
};

const NO_CHECKOUT =
  "The code is not checked here: for that, start the dashboard in a checkout, or run “inkwell check” there.";

function notChecked({ pending_checks, failed_checks }: Answer): string {
  const sentences = [
    pending_checks > 0 && `${countedEntries(pending_checks)} had not been checked against the code yet.`,
    failed_checks > 0 &&
      `${countedEntries(failed_checks)} could not be checked against the code; “inkwell check” says why.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function Cards({ answer, choices, edit }: { answer: Answer; choices: Choice<Marked>[]; edit: string }) {
  const entries = useSteadyOrder(answer.entries, ({ id }) => id);
  const idOf = (entry: Marked) => versionOf(entry) + JSON.stringify([entry.because, entry.code_changes]);
  return (
    <ReviewList items={entries} otherKeys={{ e: edit }} answer={answer} idOf={idOf} choices={choices}>
      <ul>
        {entries.map((entry) => {
          const first = firstToSettle(entry.because);
          return (
            <Item key={entry.id} item={entry} name={entry.title}>
              <header>
                <div>
                  <EntryLink entry={entry} isRow />
                </div>
                {first && <Action does={first.path}>{first.label}</Action>}
                <Choices />
                {!entry.is_source && (
                  <Action does={entryPath(entry.id, "edit")} shortcut="e">
                    {edit}
                  </Action>
                )}
              </header>
              <div class="sides">
                <Markdown text={entry.content} from={entry.id} title={entry.title} />
                <div>
                  <Causes causes={entry.because} changes={entry.code_changes} />
                </div>
              </div>
            </Item>
          );
        })}
      </ul>
      <MoreFollow total={answer.total} listed={entries.length} />
    </ReviewList>
  );
}

export function Stale() {
  return (
    <Loaded remote={useRemote(api.stale)}>
      {(answer) =>
        answer.total === 0 && !notChecked(answer) ? (
          <Empty title="Nothing is stale">
            An entry appears here when one that it relies on changes
            {answer.checks_code ? ", or the code that it names does." : `. ${NO_CHECKOUT}`}
          </Empty>
        ) : (
          <>
            <p class="dim actions">
              {countedEntries(answer.total)} may be out of date, for the reasons beside each.{" "}
              {notChecked(answer)}
            </p>
            <Cards answer={answer} choices={[CONFIRM, DEPRECATE]} edit="Correct" />
          </>
        )
      }
    </Loaded>
  );
}

export function BrokenRules() {
  return (
    <Loaded remote={useRemote(api.rules)}>
      {(answer) =>
        answer.total === 0 && !notChecked(answer) ? (
          <Empty title={answer.checks_code ? "No rule is broken" : "The rules are not checked"}>
            {answer.checks_code
              ? "A pinned entry appears here when the code no longer follows it."
              : NO_CHECKOUT}
          </Empty>
        ) : (
          <>
            <p class="dim actions">
              The code breaks {counted(answer.total, "pinned rule")}. Mend the code, and the rule leaves this
              list. {notChecked(answer)}
            </p>
            <Cards answer={answer} choices={[UNPIN]} edit="Change the rule" />
          </>
        )
      }
    </Loaded>
  );
}
