import { isUtf8 } from "node:buffer";
import { detect } from "jschardet";

export interface Encoding {
  charset: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
  bom: boolean;
  /** Some bytes are invalid in `charset`, or are UTF-8 in a file that is not. */
  isDamaged?: boolean;
}

const CANDIDATES = ["UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "windows-1252"];
/** Not U+07C0 to U+07FF: ordinary Windows-1252 pairs such as `ß“` decode to that as UTF-8. */
const BEYOND_ASCII = /[^\0-\x7f\u07c0-\u07ff\ufffd]/;

const textOf = (bytes: Uint8Array, charset: string) =>
  new TextDecoder(charset, { ignoreBOM: true }).decode(bytes);

/** Detects the encoding, which `encode` needs to write the same bytes back, and decodes the text. */
export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  const charset = charsetOf(bytes);
  const marked = textOf(bytes, charset);
  const bom = marked.startsWith("\ufeff");
  const isDamaged =
    charset === "windows-1252"
      ? BEYOND_ASCII.test(textOf(bytes, "utf-8"))
      : marked.includes("\ufffd") && !bytesOf(marked, charset).equals(bytes);
  return {
    text: bom ? marked.slice(1) : marked,
    encoding: { charset, bom, ...(isDamaged && { isDamaged }) },
  };
}

/** The bytes of `text`; none if they would not read back as that text. */
export function encode(text: string, { charset, bom }: Encoding): Buffer | undefined {
  const bytes = bytesOf(bom ? `\ufeff${text}` : text, charset);
  return charset === "utf-8" || decode(bytes).text === text ? bytes : undefined;
}

export function charsetOf(bytes: Uint8Array): Encoding["charset"] {
  const hasUtf8Bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  // ASCII in UTF-16 is valid UTF-8 too, with a NUL beside its first letter.
  if (hasUtf8Bom || (isUtf8(bytes) && !bytes.subarray(0, 2).includes(0))) return "utf-8";
  const name = detect(bytes, { detectEncodings: CANDIDATES }).encoding?.toLowerCase() ?? "";
  if (name.startsWith("utf-16")) return name.endsWith("be") || bytes[0] === 0xfe ? "utf-16be" : "utf-16le";
  return name === "utf-8" ? name : "windows-1252";
}

function bytesOf(text: string, charset: Encoding["charset"]): Buffer {
  if (charset === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  if (charset !== "windows-1252") return Buffer.from(text, charset);
  // The platform only decodes it. Unlike iconv-lite, its table keeps the five unassigned bytes.
  const alphabet = textOf(Uint8Array.from(Array(256).keys()), charset);
  return Buffer.from([...text].map((character) => alphabet.indexOf(character)));
}
