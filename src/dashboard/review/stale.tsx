import { api } from "../api.ts";
import { entries as counted } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Action, review } from "../parts/actions.tsx";
import { Causes } from "../parts/causes.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { StillTrue } from "../parts/still-true.tsx";
import { entryPath } from "../paths.ts";
import { useRemote } from "../shell/remote.ts";

export function Stale() {
  return (
    <Loaded remote={useRemote(api.stale)}>
      {({ total, entries, pending_checks, failed_checks, checks_code }) =>
        total + pending_checks + failed_checks === 0 ? (
          <Empty title="Nothing is stale">
            An entry appears here when one that it relies on changes
            {checks_code
              ? ", or the code that it names does."
              : ". The code is not checked here: for that, start the dashboard in a checkout, or run “inkwell check” there."}
          </Empty>
        ) : (
          <>
            <p class="dim actions">
              {counted(total)} may be out of date, for the reasons beside each.
              {total > entries.length &&
                ` These are the newest ${entries.length}; more follow as you settle them.`}
              {pending_checks > 0 &&
                ` ${counted(pending_checks)} had not been checked against the code yet; reload in a moment.`}
              {failed_checks > 0 &&
                ` ${counted(failed_checks)} could not be checked against the code; “inkwell check” says why.`}
            </p>
            <ul>
              {entries.map((entry) => (
                <li class="card" key={entry.id}>
                  <header>
                    <div>
                      <EntryLink entry={entry} isRow />
                    </div>
                    <StillTrue entry={entry} causes={entry.because} />
                    {!entry.is_source && (
                      <>
                        <Action does={entryPath(entry.id, "edit")}>Correct</Action>
                        <Action does={() => review(entry, "deprecate")} look="danger">
                          Deprecate
                        </Action>
                      </>
                    )}
                  </header>
                  <div class="sides">
                    <Markdown text={entry.content} from={entry.id} title={entry.title} />
                    <div>
                      <Causes causes={entry.because} changes={entry.code_changes} />
                    </div>
                  </div>
                </li>
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}
