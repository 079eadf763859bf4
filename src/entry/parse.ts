import { isUtf8 } from "node:buffer";
import { clip } from "../base/text.ts";
import { decode, type Encoding } from "./encoding.ts";
import { type Fields, type RawValue, toFields } from "./fields.ts";
import { type Problem, readFrontmatter } from "./frontmatter.ts";
import { findRegions, type Regions, toBody } from "./regions.ts";

export interface ParsedFile {
  text: string;
  encoding: Encoding;
  /** Lines end in a bare CR; `text` has LF in their place. */
  bareCr: boolean;
  regions: Regions;
  /** Every frontmatter key, known or not, in lower case. */
  values: ReadonlyMap<string, RawValue>;
  fields: Fields;
  body: string;
  problem?: Problem;
}

/** A parser's message may quote the file. */
const MESSAGE_CHARACTERS = 200;

/** Never throws: any file is an entry, and one that is broken says how in `problem`. */
export function parseFile(bytes: Uint8Array): ParsedFile {
  const decoded = decode(bytes);
  const { encoding } = decoded;
  const bareCr = !decoded.text.includes("\n") && decoded.text.includes("\r");
  const text = bareCr ? decoded.text.replaceAll("\r", "\n") : decoded.text;

  const found = findRegions(text);
  const frontmatter = found.yaml && readFrontmatter(text.slice(found.yaml.start, found.yaml.end));
  const regions = frontmatter ? found : { bodyStart: 0 };
  const values = frontmatter?.values ?? new Map<string, RawValue>();
  const file = { text, encoding, bareCr, regions, values, fields: toFields(values, frontmatter?.evidence) };

  // UTF-32 reads as UTF-16 with a NUL after each character.
  if (text.includes("\0") && !isUtf8(bytes) && (!encoding.charset.startsWith("utf-16") || text[0] === "\0")) {
    return {
      ...file,
      body: "",
      problem: { line: 1, message: "it is not text in UTF-8, UTF-16 or Windows-1252" },
    };
  }
  const body = toBody(text.slice(regions.bodyStart));
  if (found.unclosed)
    return { ...file, body, problem: { line: 1, message: "the frontmatter has no closing ---" } };
  if (!frontmatter?.problem) return { ...file, body };
  const linesAbove = text.slice(0, found.yaml?.start).split("\n").length - 1;
  const { problem } = frontmatter;
  const message = /^<{7} /m.test(text.slice(0, found.yaml?.end))
    ? "its frontmatter holds git's conflict markers"
    : clip(problem.message, MESSAGE_CHARACTERS);
  return { ...file, body, problem: { ...problem, message, line: problem.line + linesAbove } };
}
