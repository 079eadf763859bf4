import { ApiError } from "../api.ts";
import { Empty } from "../parts/states.tsx";
import { useQuery } from "../shell/context.ts";

/** Whether the address names an entry or a project that is gone, or several of them. */
export function namesNoOne(error: Error | undefined): error is ApiError {
  return error instanceof ApiError && (error.code === "not_found" || error.code === "ambiguous");
}

/** Replaces the server's message, which is written for agents. `field` is the query parameter with the name. */
export function Unknown({ error, field }: { error: ApiError; field: "project" | "focus" }) {
  const { href } = useQuery();
  const what = field === "project" ? "project" : "entry";
  return (
    <Empty
      title={error.code === "ambiguous" ? `More than one ${what} has this name` : `There is no such ${what}`}
    >
      {error.code === "not_found" && "It may have been deleted or renamed. "}
      {error.candidates.length > 0 && "Choose one, or "}
      <a href={href({ [field]: "" })}>{error.candidates.length ? "show" : "Show"} all entries</a>.
      {error.candidates.map(({ id, title, path }) => (
        <a key={id} class="candidate" href={href({ [field]: id })}>
          {title} <span class="dim">{path}</span>
        </a>
      ))}
    </Empty>
  );
}
