import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";

// The server words its messages for agents, as "cause; remedy."

const ID = /(?:kb:\/\/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/g;
/** A remedy that only a caller of the tools can follow. */
const TOOL_ADVICE =
  /; [^;]*\b(?:pass|call|leave out|recall|forget|\w+_(?:id|of|type|version)|(?:with|use) (?:remember|review|history|edit))\b[^;]*$/;
const REWORDED: [RegExp, string][] = [
  [
    /^The entry has changed since version .*/,
    "Nothing was done: someone has changed the entry in the meantime. Look at it again first.",
  ],
  [
    /^The entry has been forgotten since .*/,
    "Nothing was done: someone has deleted the entry in the meantime.",
  ],
  [/^No current entry has the id or title .*/, "There is no such entry; it may have been deleted."],
  [/Its cues were kept: .*pass new cues\./, "Check that its cues still fit."],
  [TOOL_ADVICE, "."],
];

async function titleOf(id: string): Promise<string | undefined> {
  const [target] = await api.links([`[](<kb://${id}>)`]);
  return (target?.entry ?? target?.deleted)?.title;
}

/** A message of the server's, for a person: without advice on arguments, and with titles in place of ids. */
export function Message({ text }: { text: string }) {
  const reworded = REWORDED.reduce((said, [pattern, words]) => said.replace(pattern, words), text);
  const [titles, setTitles] = useState<Record<string, string | undefined>>({});
  useEffect(() => {
    for (const [, id = ""] of reworded.matchAll(ID))
      titleOf(id).then(
        (title) => setTitles((known) => ({ ...known, [id]: title })),
        () => undefined,
      );
  }, [reworded]);
  return <>{reworded.replace(ID, (written, id: string) => (titles[id] ? `“${titles[id]}”` : written))}</>;
}
