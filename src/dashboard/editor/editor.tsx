import { useLayoutEffect, useState } from "preact/hooks";
import { type ApiError, api, type Inspected } from "../api.ts";
import { quoted } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Message } from "../parts/message.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useApp, useQuery, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { Clash } from "./clash.tsx";
import { type Draft, type Fields, fieldsOf, isDirty, templateOf } from "./draft.ts";
import { FieldInputs } from "./fields.tsx";
import { Panes } from "./panes.tsx";
import { useDraft } from "./use-draft.ts";
import { useSaving } from "./use-saving.ts";

interface Props {
  id?: string;
  supersedes?: boolean;
}

/** A superseded entry is read-only, so the editor opens its latest successor. */
async function latest(id: string | undefined): Promise<Inspected | null> {
  const entry = id ? await api.entry(id) : null;
  return entry?.superseded_by && entry.chain[0] ? api.entry(entry.chain[0].id) : entry;
}

export function Editor(props: Props) {
  const [saves, setSaves] = useState(0);
  const remote = useRemote(() => latest(props.id), [props.id, saves]);
  if (useApp().session.read_only)
    return <Empty title="This key is read-only">Log in with the team's full key to change entries.</Empty>;
  if (remote.data?.source_file)
    return (
      <Empty title="This entry is a read-only source">Change {remote.data.source_file} in your editor.</Empty>
    );
  return (
    <Loaded remote={remote}>
      {(entry) => (
        <Form
          {...props}
          entry={entry ?? undefined}
          isLoading={remote.isBehind}
          onSaved={() => setSaves(saves + 1)}
        />
      )}
    </Loaded>
  );
}

interface FormProps extends Props {
  entry?: Inspected;
  isLoading: boolean;
  onSaved(): void;
}

function Form({ id, supersedes, entry, isLoading, onSaved }: FormProps) {
  const { overview, session } = useApp();
  const { query } = useQuery();
  const fresh = (): Draft => {
    const { types } = overview.schema;
    const type = (types.find(({ name }) => name === "note") ?? types[0])?.name ?? "note";
    const blank = {
      title: query.title ?? "",
      type,
      tags: "",
      project: "",
      resource: "",
      cues: "",
      commands: "",
      applies_to: "",
      evidence: "",
      content: templateOf(overview, type),
    };
    const fields = entry ? fieldsOf(entry) : blank;
    return { fields, base: fields, version: entry?.version };
  };
  const name = `${session.team ?? ""}:${supersedes ? "supersede:" : ""}${id ?? `new:${query.title ?? ""}`}`;
  const drafting = useDraft(name, fresh);
  const { draft, setDraft, wasKept, drop, others } = drafting;
  const { form, submit, failure, isSaving, isBehind } = useSaving({
    drafting,
    entry,
    supersedes,
    isLoading,
    onSaved,
  });
  const heading = supersedes ? "Supersede" : id ? "Edit" : "New entry";
  useTitle(entry ? `${heading}: ${entry.title}` : heading);

  useLayoutEffect(() => {
    if (isBehind && !isDirty(draft)) setDraft(fresh());
  });
  const showsDraft = wasKept && isDirty(draft);
  const change = (fields: Partial<Fields>) =>
    setDraft((was) => ({ ...was, fields: { ...was.fields, ...fields } }));
  const onSubmit = (event: Event) => {
    event.preventDefault();
    submit();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["enter", "s"].includes(key)) return;
    event.preventDefault();
    if (form.current?.reportValidity()) submit({ stays: key === "s" });
  };

  return (
    <form class="editor" ref={form} onSubmit={onSubmit} onKeyDown={onKeyDown}>
      <div class="actions">
        <h1>{heading}</h1>
        {(supersedes || showsDraft) && (
          <p class="dim">
            {supersedes &&
              "The fact has changed: write what holds now, and the old entry stays as the past. "}
            {showsDraft && "Your unsaved draft was kept."}
          </p>
        )}
        {supersedes && (
          <label class="check">
            True since <input type="date" name="valid_at" />
          </label>
        )}
        {id && (
          <input name="reason" aria-label="Reason" placeholder="Why, for the history" autocomplete="off" />
        )}
        <a class="button" href={id ? entryPath(id) : "/"} onClick={drop}>
          {isDirty(draft) ? "Discard" : "Cancel"}
        </a>
        <button type="submit" class="primary" disabled={isBehind || isSaving} title="Ctrl+Enter">
          Save
        </button>
      </div>
      {id && !entry && !isLoading && (
        <div class="banner warn" role="alert">
          <p>
            This entry has been deleted. Save to keep your text as a new one, or{" "}
            <a href={entryPath(id, "history")}>restore it</a> first.
          </p>
        </div>
      )}
      {others.map(({ key, draft: other, take }) => (
        <div class="banner" key={key}>
          <p>Another tab has an unsaved draft{other.fields.title && `, ${quoted(other.fields)}`}.</p>
          <button type="button" onClick={take}>
            Continue it here
          </button>
        </div>
      ))}
      {failure && <SaveError failure={failure} onForce={() => submit({ force: true })} />}
      {entry && isBehind && isDirty(draft) && <Clash draft={draft} entry={entry} onResolve={setDraft} />}
      <FieldInputs fields={draft.fields} isNew={!id} onChange={change} />
      <Panes fields={draft.fields} id={entry?.id} onChange={(content) => change({ content })} />
    </form>
  );
}

function SaveError({
  failure: { code, message, candidates },
  onForce,
}: {
  failure: ApiError;
  onForce(): void;
}) {
  const canForce = candidates.length > 0 && (code === "duplicate" || code === "ambiguous");
  const lookalike =
    code === "duplicate"
      ? "An entry with this title, or nearly this text, exists:"
      : "A project has nearly that name:";
  return (
    <div class="banner bad" role="alert">
      <div>
        <p>
          <strong>Not saved.</strong> {canForce ? lookalike : <Message text={message} />}
        </p>
        {candidates.map((candidate) => (
          <p key={candidate.id}>
            <EntryLink entry={candidate} />
          </p>
        ))}
      </div>
      {canForce && (
        <button type="button" onClick={onForce}>
          Save anyway
        </button>
      )}
    </div>
  );
}
