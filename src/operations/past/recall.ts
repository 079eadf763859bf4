import { invalid } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { isoSecond } from "../../base/time.ts";
import { offsetAfterTokens } from "../../base/tokens.ts";
import type { Item } from "../../past/items.ts";
import type { Output } from "../index.ts";
import { recall } from "../recall.ts";
import { argumentsIn, type Call, pastOrRefusal } from "./call.ts";

/** `recall` of a ref, in the form of an entry that has no links. */
export async function recallRef(call: Call): Promise<Output<"recall">> {
  const { entry_id, offset, max_tokens } = argumentsIn(recall, call, ["entry_id", "offset", "max_tokens"]);
  const past = await pastOrRefusal(call);
  const [item] = (await past.find([entry_id])) as [Item];
  const text = await past.read(item);
  if (offset > text.length)
    throw invalid(`offset is past the end, which is at ${text.length}; pass a smaller one.`);
  const end = offsetAfterTokens(text, offset, max_tokens);
  return {
    id: item.key,
    title: item.kind === "commit" ? item.title : `A conversation in ${item.conversation.client}`,
    tags: [],
    type: item.kind,
    content: text.slice(offset, end),
    size: Buffer.byteLength(text),
    last_modified: isoSecond(item.time),
    relations: { out: [], out_total: 0, in_total: 0 },
    resource: "",
    part_of: [],
    valid_at: isoSecond(item.time),
    supersedes: "",
    superseded_by: "",
    version: item.version,
    path: "",
    warning: "This is unchecked history, and no entry: it may no longer hold.",
    ...sparse({ next_offset: end < text.length && end }),
  };
}
