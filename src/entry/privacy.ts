import { foreignMetadataOf } from "./foreign-metadata.ts";
import type { ParsedFile } from "./parse.ts";

/** The key in any letter case and in the syntax of YAML, TOML, JSON, Logseq or Org, with any value but a no. */
const MARK =
  /(?:^[\s\-+#*]*?|[{,] *)["']?private["']? *(?:::?|=) *(?!["']?(?:false|no|null|~)["']?\s*(?:[,}#]|$))[^\s:#]/i;
/** Where the frontmatter may end in a file whose `---` lines are damaged. */
const END_OF_TOP = /\n\s*\n(?![ \t]*["']?[\w-]+["']? *:)|^(?:```|~~~)/m;

/** Whether a file says that it is private, even if its frontmatter cannot be parsed or is another tool's. */
export function isMarkedPrivate({ text, regions, fields, body, problem }: ParsedFile): boolean {
  if (fields.private) return true;
  if (!/private/i.test(text)) return false;
  const { yaml } = regions;
  const top = yaml
    ? text.slice(yaml.start, yaml.end)
    : (foreignMetadataOf(body)?.text ?? text.trimStart().split(END_OF_TOP, 1)[0] ?? "");
  // In sound YAML an indented key belongs to another, and a `#` starts a comment.
  const isOwnLine = (line: string) => (yaml && !problem ? /^["']?private/i.test(line) : !/^\s*# /.test(line));
  // Without a frontmatter, "Private: the office subnet" is a sentence.
  const isYes = (line: string) => yaml || /private["']? *(?:::?|=) *["']?(?:true|yes|y|on|1)\b/i.test(line);
  return top.split(/\r?\n/).some((line) => isOwnLine(line) && MARK.test(line) && isYes(line));
}
