// What a Markdown renderer leaves out, though an agent gets it. Each becomes a `comment` token, and is shown as one.
import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

const CLOSING = /%%[ \t]*$/;

/** Obsidian's comment, from a line that starts with `%%`, or with it standing apart, to one that ends with it. */
function commentBlock(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const lineAt = (i: number) =>
    state.src.slice((state.bMarks[i] ?? 0) + (state.tShift[i] ?? 0), state.eMarks[i]);
  const [before = "", after, ...more] = lineAt(first).split("%%");
  if (after === undefined || more.length > 0) return false;
  if (before && (silent || !/^[^`]* $/.test(before) || !/^(?: |$)/.test(after))) return false;
  let last = first + 1;
  while (last < limit && !lineAt(last).includes("%%")) last++;
  if (last === limit || !CLOSING.test(lineAt(last)) || lineAt(last).split("%%").length > 2) return false;
  if (silent) return true;
  state.push("paragraph_open", "p", 1);
  Object.assign(state.push("inline", "", 0), { content: before, children: [] });
  const lines = Array.from({ length: last - first + 1 }, (_, i) => lineAt(first + i));
  state.push("comment", "", 0).content = lines.join("\n").slice(before.length);
  state.push("paragraph_close", "p", -1);
  state.line = last + 1;
  return true;
}

function asides(state: StateCore): void {
  const { tokens, env } = state;
  const lines = state.src.split("\n");
  const comment = (content: string) => Object.assign(new state.Token("comment", "", 0), { content });
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const addresses = new Set(
    inline.map((token) => `${token.attrGet("href") ?? token.attrGet("src")} ${token.attrGet("title") ?? ""}`),
  );
  const { references = {}, footnotes } = env as {
    references?: Record<string, { href: string; title: string }>;
    footnotes?: { refs?: Record<string, number> };
  };
  const labelOf = ({ meta }: Token) => (meta as { label: string }).label;
  const defined = new Set<string>();
  const lastNotes = new Map(
    tokens.flatMap((token) =>
      token.type === "footnote_reference_open" ? [[labelOf(token), token] as const] : [],
    ),
  );
  let isUnusedNote = false;
  let row = { cells: [] as string[], count: 0 };

  state.tokens = tokens.flatMap((token, i) => {
    const source = () => lines.slice(...(token.map ?? [0, 0])).join("\n");
    switch (token.type) {
      case "reference_definition": {
        const label = labelOf(token);
        const isUsed =
          !defined.has(label) && addresses.has(`${references[label]?.href} ${references[label]?.title}`);
        defined.add(label);
        return isUsed ? [] : Object.assign(comment(source()), { block: true });
      }
      case "footnote_reference_open": {
        const label = labelOf(token);
        isUnusedNote = lastNotes.get(label) !== token || (footnotes?.refs?.[`:${label}`] ?? -1) < 0;
        return isUnusedNote ? Object.assign(token, { type: "comment_open", content: `[^${label}]:` }) : token;
      }
      case "footnote_reference_close":
        return isUnusedNote ? Object.assign(token, { type: "comment_close" }) : token;
      case "fence":
        return /\S\s+\S|\S{20}/.test(token.info) ? [comment(token.info), token] : token;
      case "tr_open":
        row = {
          cells: source()
            .replace(/^[\s>]*\|?|(?<!\\)\|\s*$/g, "")
            .split(/(?<!\\)\|/),
          count: 0,
        };
        return token;
      case "td_close": {
        // The cells that the table has no column for.
        const surplus = row.cells
          .slice(++row.count)
          .join("|")
          .trim();
        return surplus && tokens[i + 1]?.type === "tr_close" ? [comment(surplus), token] : token;
      }
      default:
        return token;
    }
  });
  for (const token of tokens)
    token.children &&= token.children.flatMap((child) => {
      const title = child.attrGet("title");
      return title ? [comment(`"${title}"`), child] : child;
    });
}

export function asideRules({ block, core }: MarkdownIt): void {
  block.ruler.before("lheading", "comment", commentBlock, { alt: ["paragraph"] });
  core.ruler.disable("strip_references");
  core.ruler.before("footnote_tail", "asides", asides);
}
