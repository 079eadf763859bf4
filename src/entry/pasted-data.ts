// Editors paste images and drawings into notes as base64, SVG or JSON, which no one searches for or reads, and which
// costs far more to index than prose.

import { shortHash } from "../base/hash.ts";

const DATA_URL = String.raw`(?<=\bdata:[\w/+.-]{3,60}(?:;[\w=-]{1,30}){0,3},)[^\s)"']{200,}`;
const UNBROKEN = String.raw`(?<![\w+/=-])[\w+/=-]{256,}`;
const WRAPPED = String.raw`^(?: {0,12}[A-Za-z0-9+/]{60,255}={0,2}\n){7,} {0,12}(?:[A-Za-z0-9+/]{60,255}={0,2}|[A-Za-z0-9+/]{1,59}={1,2})$`;
const SVG_PATH = String.raw`(?<=\s(?:d|points)=["'])[^"'<>]{200,}`;
const DATA = new RegExp(`${DATA_URL}|${SVG_PATH}|${UNBROKEN}|${WRAPPED}`, "gm");
/** The code blocks in which Excalidraw and tldraw keep a drawing, and those of plain JSON, which may hold one. */
const DRAWING =
  /^(```(?:compressed-json *|json !!!_START_OF_TLDRAW.*|(json) *)\n)([\s\S]*?)(?=\n```|(?![\s\S]))/gm;
const SHORTEST_WORTH_SCANNING = 2000;
const SIGN_OF_DATA = /;base64,|```compressed-json|"excalidraw|"appState"|_TLDRAW/;

/** What stands for a run of data in a text that an agent reads and may send back. */
export const DATA_MARK = /\{pasted-data:[0-9a-f]{12}\}/g;

/** Its keys may come in any order. */
const isExcalidraw = (json: string) =>
  /^\s*\{\s*"type"\s*:\s*"excalidraw/.test(json) ||
  (/"elements"\s*:\s*\[/.test(json) && /"type"\s*:\s*"excalidraw|"appState"\s*:/.test(json));

function replaceData(text: string, replacement: (run: string) => string): string {
  if (text.length < SHORTEST_WORTH_SCANNING && !SIGN_OF_DATA.test(text)) return text;
  // A list of hashes is something that people do search, and a wide table has long rules.
  const isText = (run: string) => (/^[0-9a-f \n]+$/.test(run) && run.includes("\n")) || /^[-=_]+$/.test(run);
  return text
    .replace(DRAWING, (block, opening: string, json: string | undefined, run: string) =>
      run && (!json || isExcalidraw(run)) ? opening + replacement(run) : block,
    )
    .replace(DATA, (run) => (isText(run) ? run : replacement(run)));
}

/** The text with an ellipsis in place of each long run of encoded data. */
export function withoutPastedData(text: string): string {
  return replaceData(text, () => "…");
}

/** The text with a mark in place of each run, and what each mark stands for. */
export function markPastedData(body: string): { text: string; data: Map<string, string> } {
  const data = new Map<string, string>();
  const text = replaceData(body, (run) => {
    const mark = `{pasted-data:${shortHash(run)}}`;
    data.set(mark, run);
    return mark;
  });
  return { text, data };
}
