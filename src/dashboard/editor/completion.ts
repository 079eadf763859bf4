import type { CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import { ignoring } from "../../base/errors.ts";
import { ApiError, api } from "../api.ts";

/** In a table, the bar before the label is escaped. */
const REST_OF_WIKI_LINK = /^[^[\]|#\\]*(#[^[\]|\\]*)?(\\?\|[^[\]]*)?\]\]/;
const REST_OF_ID = /^(?:[\w%~-]|\.(?=\w))*/;

/** After `[[` or `kb://`, completes the titles that contain the typed text. */
async function entries(context: CompletionContext): Promise<CompletionResult | null> {
  const typed = context.matchBefore(/\[\[(?:[^[\]|#]|# )*|kb:\/\/[^\s()#]*/);
  if (!typed) return null;
  const isWiki = typed.text.startsWith("[[");
  const found = (await api.titles(typed.text.slice(isWiki ? 2 : 5)).catch(ignoring(ApiError))) ?? [];
  // Inside an existing link, the rest of its target is replaced too. Its heading and label stay.
  const rest = restOfLine(context);
  const [replaced = "", heading = "", label = ""] =
    (isWiki ? REST_OF_WIKI_LINK : REST_OF_ID).exec(rest) ?? [];
  const options = found.map(({ id, title, type, project, has_namesake }) => {
    const address = `kb://${encodeURIComponent(id)}`;
    // A wiki-link cannot contain these characters, or tell apart entries with the same title.
    const byId = has_namesake || /[[\]|]|#\S/.test(title);
    const link = byId
      ? `[${label.replace(/^\\?\|/, "") || title.replace(/[[\]\\]/g, "")}](${address})`
      : `[[${title}${heading}${label}]]`;
    return { label: title, detail: project ? `${type} in ${project}` : type, apply: isWiki ? link : address };
  });
  return { from: typed.from, to: context.pos + replaced.length, options, filter: false };
}

function restOfLine({ state, pos }: CompletionContext): string {
  return state.sliceDoc(pos, state.doc.lineAt(pos).to);
}

/** After `kb://<id>#`, the link types that make the entry stale when its target changes. */
function linkTypes(weights: Record<string, number>): CompletionSource {
  const options = Object.entries(weights).map(([label, weight]) => ({ label, detail: `weight ${weight}` }));
  return (context) => {
    const typed = context.matchBefore(/kb:\/\/[^\s()#]+#[\w-]*/);
    const to = context.pos + restOfLine(context).search(/[^\w-]|$/);
    return typed && { from: typed.from + typed.text.indexOf("#") + 1, to, options };
  };
}

export const linkSources = (weights: Record<string, number>) => [entries, linkTypes(weights)];
