import { type Fields, isFieldKey, type RawValue, RULE_KEYS, type Values } from "./fields.ts";
import { type Link, linksOf } from "./links.ts";
import { withoutPastedData } from "./pasted-data.ts";

/** The frontmatter that Inkwell gives no meaning to, by lower-case key. */
export type Properties = Record<string, string | string[]>;

/** Keys that say how or where a page is shown, or when it was saved, rather than what it is about. */
const NOT_SEARCHED =
  /^(?:layout|template|css-?class(?:es)?|nav_\w+|sidebar\w*|has_children|weight|order|draft|publish|toc|permalink|slug|cover|image|banner|icon|lastmod|modified|(?:created|updated)_at)$/;
/** Keys of Inkwell's that other tools use too. */
const SHARED_KEYS = ["evidence", ...RULE_KEYS];
/** Where a body repeats a property, such as its description. */
const OPENING_CHARACTERS = 20_000;

export function propertiesOf(values: Values, fields: Fields): Properties | undefined {
  const pairs: [string, string | string[]][] = [];
  for (const [key, raw] of values) {
    // A field that reads as absent, such as `deprecated: false`, says nothing.
    if (
      Object.hasOwn(fields, key) ||
      (isFieldKey(key) && !SHARED_KEYS.includes(key) && typeof raw !== "object")
    )
      continue;
    const texts = textsOf(raw).map(withoutPastedData);
    if (texts[0]) pairs.push([key, typeof raw === "string" ? texts[0] : texts]);
  }
  return pairs.length ? Object.fromEntries(pairs) : undefined;
}

/** A line for each property that adds to what the title and the body say. */
export function propertyTextOf(properties: Properties, title: string, body: string): string {
  const opening = body.slice(0, OPENING_CHARACTERS);
  return Object.entries(properties)
    .map(([key, value]) => [key, [value].flat().join(", ")] as const)
    .filter(
      ([key, text]) =>
        !NOT_SEARCHED.test(key) && text !== title && !(text.length > 30 && opening.includes(text)),
    )
    .map(([key, text]) => `${key}: ${text}`)
    .join("\n");
}

/** The `[[links]]` in metadata, apart from those that are a name or a date. */
export function propertyLinksOf(values: Values, { evidence }: Fields): Link[] {
  const links: Link[][] = [];
  for (const [key, raw] of values) {
    if (typeof raw === "string" && !raw.includes("[[")) continue;
    if (["title", "alias", "aliases", "cues", "commands", "deprecated", "anchors"].includes(key)) continue;
    if (key === "evidence" && evidence) continue;
    for (const text of textsOf(raw)) if (text.includes("[[")) links.push(linksOf(text));
  }
  return links.flat();
}

function textsOf(raw: RawValue): string[] {
  if (typeof raw !== "object") return raw?.trim() ? [raw.trim()] : [];
  const texts = Array.isArray(raw)
    ? raw
    : Object.entries(raw).map(([key, text]) => text && `${key}: ${text}`);
  return texts.filter((text) => text.trim());
}
