import { useEffect, useState } from "preact/hooks";
import { ignoring } from "../../base/errors.ts";
import { ApiError, api } from "../api.ts";

const ID = /(?:kb:\/\/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/g;

async function titleOf(id: string): Promise<string | undefined> {
  const [target] = (await api.links([`[](<kb://${id}>)`]).catch(ignoring(ApiError))) ?? [];
  return (target?.entry ?? target?.deleted)?.title;
}

/** A message of the server's, with titles in place of ids. */
export function Message({ text }: { text: string }) {
  const [titles, setTitles] = useState<Record<string, string | undefined>>({});
  useEffect(() => {
    for (const [, id = ""] of text.matchAll(ID))
      titleOf(id).then((title) => setTitles((known) => ({ ...known, [id]: title })));
  }, [text]);
  return <>{text.replace(ID, (written, id: string) => (titles[id] ? `“${titles[id]}”` : written))}</>;
}
