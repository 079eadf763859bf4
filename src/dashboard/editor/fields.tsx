import { counted } from "../format.ts";
import { focusOnMount } from "../parts/controls.tsx";
import { useApp } from "../shell/context.ts";
import { type Fields, quotesIn, templateOf } from "./draft.ts";
import { QuoteInputs } from "./quotes.tsx";

const NEW_PROJECT = "\nnew";

interface Props {
  fields: Fields;
  isNew: boolean;
  onChange(change: Partial<Fields>): void;
}

export function FieldInputs({ fields, isNew, onChange }: Props) {
  const { overview } = useApp();
  const { projects, schema, tags } = overview;
  const rules = schema.types.find(({ name }) => name === fields.type);
  const typed = (name: keyof Fields) => ({
    value: fields[name],
    onInput: (event: Event) => onChange({ [name]: (event.target as HTMLInputElement).value }),
  });
  const setType = (type: string) => {
    const isBlank = ["", templateOf(overview, fields.type).trim()].includes(fields.content.trim());
    onChange({ type, ...(isBlank && { content: templateOf(overview, type) }) });
  };
  const setProject = (id: string) =>
    onChange(id === NEW_PROJECT ? { project: "", newProject: "" } : { project: id, newProject: undefined });
  const quotes = quotesIn(fields.evidence).length;
  const present = [
    quotes && counted(quotes, "quote"),
    fields.commands && "commands",
    fields.applies_to && "files",
  ].filter(Boolean);
  const earlierTags = fields.tags.slice(0, fields.tags.lastIndexOf(",") + 1);
  const isUnlisted = fields.project && !projects.some(({ id }) => id === fields.project);

  return (
    <>
      <input
        class="title"
        aria-label="Title"
        placeholder="The fact, in one line"
        required
        ref={isNew ? focusOnMount : undefined}
        {...typed("title")}
      />
      <div class="fields">
        <label>
          Type
          <select
            name="type"
            value={fields.type}
            onChange={({ currentTarget }) => setType(currentTarget.value)}
          >
            {[...schema.types, ...(rules ? [] : [{ name: fields.type }])].map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Project
          <select
            name="project"
            required={isNew && rules?.membership === "required"}
            value={fields.newProject === undefined ? fields.project : NEW_PROJECT}
            onChange={({ currentTarget }) => setProject(currentTarget.value)}
          >
            <option value="">{rules?.membership === "required" ? "Choose one" : "None"}</option>
            {isUnlisted && <option value={fields.project}>{fields.project}</option>}
            {projects.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
            <option value={NEW_PROJECT}>New project…</option>
          </select>
        </label>
        {fields.newProject !== undefined && (
          <label>
            Name of the new project
            <input required ref={focusOnMount} {...typed("newProject")} />
          </label>
        )}
        <label class="grows">
          Tags
          <input list="known-tags" placeholder="With commas between" autocomplete="off" {...typed("tags")} />
        </label>
        <datalist id="known-tags">
          {tags.map(({ name }) => (
            <option key={name} value={earlierTags ? `${earlierTags} ${name}` : name} />
          ))}
        </datalist>
        <label class="grows">
          Resource
          <input
            placeholder="The file or URL it is about"
            required={isNew && rules?.required.includes("resource")}
            {...typed("resource")}
          />
        </label>
        <label class="cues">
          Cues
          <textarea rows={2} placeholder="Questions that should bring it up, one a line" {...typed("cues")} />
        </label>
      </div>
      <details class="more-fields">
        <summary>Evidence and rules{present.length > 0 && `: ${present.join(", ")}`}</summary>
        <QuoteInputs value={fields.evidence} onChange={(evidence) => onChange({ evidence })} />
        <div class="fields">
          <label class="code">
            Commands to hold back
            <textarea rows={2} placeholder="Such as npm install*, one a line" {...typed("commands")} />
          </label>
          <label class="code">
            Files that it applies to
            <textarea rows={2} placeholder="Such as db/migrations/**, one a line" {...typed("applies_to")} />
          </label>
        </div>
      </details>
    </>
  );
}
