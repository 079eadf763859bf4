import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { api, type Inspected } from "../api.ts";
import { counted } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Action, forget, pin, quoted, review, share } from "../parts/actions.tsx";
import { focusOnMount } from "../parts/controls.tsx";
import { TypeLabel, When } from "../parts/labels.tsx";
import { Loaded } from "../parts/states.tsx";
import { entryPath, withQuery } from "../paths.ts";
import { useApp, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { Grounds } from "./grounds.tsx";
import { Missing } from "./missing.tsx";
import { Place } from "./place.tsx";
import { Properties } from "./properties.tsx";
import { Sidebar } from "./sidebar.tsx";
import { StatusBanners } from "./status-banners.tsx";

export function EntryView({ id }: { id: string }) {
  const remote = useRemote(() => api.entry(id), id);
  useTitle(remote.data?.title);
  return (
    <Loaded remote={remote}>{(entry) => (entry ? <EntryPage entry={entry} /> : <Missing id={id} />)}</Loaded>
  );
}

function EntryPage({ entry }: { entry: Inspected }) {
  return (
    <div class="entry">
      <article>
        <p class="meta">
          <TypeLabel type={entry.type} />
          {entry.projects.map(({ id, title }) => (
            <a key={id} href={withQuery("/", { project: id })}>
              {title}
            </a>
          ))}
          <When date={entry.date} />
          <Place entry={entry} />
          {entry.tags.map((tag) => (
            <a key={tag} class="pill" href={withQuery("/", { tags: tag })}>
              #{tag}
            </a>
          ))}
        </p>
        <h1>{entry.title}</h1>
        <Toolbar entry={entry} />
        <StatusBanners entry={entry} showsEvidence />
        {entry.content.trim() ? (
          <Markdown text={entry.content} from={entry.id} title={entry.title} />
        ) : (
          !entry.properties && <p class="dim">This entry has no text.</p>
        )}
        <Properties entry={entry} />
        {entry.cues && <p class="dim small">Cues: {entry.cues.join(" · ")}</p>}
        <Grounds entry={entry} />
      </article>
      <Sidebar entry={entry} />
    </div>
  );
}

/** Deleting the last entry of a chain brings back the one before it. */
const revived = ({ supersedes, superseded_by, chain }: Inspected) =>
  chain
    .filter(({ id }) => id === supersedes && !superseded_by)
    .map((earlier) => `${quoted(earlier)}, which it superseded, is current again.`);

function Toolbar({ entry }: { entry: Inspected }) {
  const { act, session } = useApp();
  const { route } = useLocation();
  const [asksReason, setAsksReason] = useState(false);
  const [asksToDelete, setAsksToDelete] = useState(false);
  const canChange = !entry.superseded_by && !entry.source_file && !session.read_only;
  const deprecate = (event: SubmitEvent) => {
    event.preventDefault();
    const reason = String(new FormData(event.target as HTMLFormElement).get("reason"));
    act(() => review(entry, "deprecate", reason)).then(() => setAsksReason(false));
  };
  const remove = async () => {
    const notice = await forget(entry);
    route("/");
    return {
      ...notice,
      details: [...revived(entry), ...(notice.details ?? [])],
      undo: () => api.restore(entry, entry.version).then(() => route(entryPath(entry.id))),
    };
  };
  return (
    <>
      <div class="actions">
        {canChange && (
          <Action does={entryPath(entry.id, "edit")} shortcut="e">
            Edit
          </Action>
        )}
        {canChange && (
          <Action does={entryPath(entry.id, "supersede")} shortcut="s">
            Supersede
          </Action>
        )}
        {canChange && (entry.has_pin || (!entry.deprecated && entry.members === undefined)) && (
          <Action does={() => pin(entry, !entry.has_pin)} shortcut="p">
            {entry.has_pin ? "Unpin" : "Pin"}
          </Action>
        )}
        {entry.can_share && <Action does={() => share(entry)}>Share</Action>}
        <a class="button" href={entryPath(entry.id, "history")} data-key="h">
          History
        </a>
        <a class="button" href={withQuery("/graph", { focus: entry.id })} data-key="g">
          Show in graph
        </a>
        {canChange && !entry.deprecated && (
          <button type="button" aria-expanded={asksReason} onClick={() => setAsksReason(!asksReason)}>
            Deprecate
          </button>
        )}
        {!entry.source_file && (
          <Action does={entry.members ? async () => void setAsksToDelete(true) : remove} look="danger">
            Delete
          </Action>
        )}
      </div>
      {asksToDelete && entry.members ? (
        <div class="banner warn" role="alert">
          <p>
            <a href={withQuery("/", { project: entry.id })}>
              {counted(entry.members, "entry belongs", "entries belong")}
            </a>{" "}
            to this project, and will not be deleted. An entry or rule that is left without a project holds in
            every project.
          </p>
          <Action does={remove} look="danger">
            Delete the project
          </Action>
          <button type="button" onClick={() => setAsksToDelete(false)}>
            Cancel
          </button>
        </div>
      ) : null}
      {asksReason && (
        <form class="banner" onSubmit={deprecate}>
          <input
            name="reason"
            aria-label="Reason"
            placeholder="Why is it no longer true?"
            ref={focusOnMount}
          />
          <button type="submit" class="primary">
            Mark as deprecated
          </button>
        </form>
      )}
    </>
  );
}
