import * as z from "zod/mini";
import { sparse } from "../base/sparse.ts";
import { countTokens } from "../base/tokens.ts";
import { filterFor, tally } from "../knowledge/read/index.ts";
import { rootOf } from "../store/root.ts";
import { defineOperation } from "./operation.ts";
import { result } from "./outputs.ts";
import { text } from "./parameters.ts";

/** For the tags that only a checkout has, which may be a stranger's. The user's own are all listed. */
const CHECKOUT_TOKENS = 1500;

export const tags = defineOperation({
  name: "tags",
  summary: "List the tags in use",
  description: () => "List the tags in use.",
  parameters: () => ({ project: text() }),
  output: () =>
    result(
      { count: z.number(), tags: z.array(z.object({ tag: z.string(), count: z.number() })) },
      { total: z.number() },
    ),
  examples: ["tags", "tags --project billing"],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    await knowledge.refresh();
    const { catalog } = knowledge;
    const entries = [...catalog.all().filter(filterFor(catalog, args, caller.project))];
    const own = new Set(entries.flatMap(({ key, tags }) => (rootOf(key).isInCheckout ? [] : tags)));
    const all = tally(entries, ({ tags }) => tags).map(({ name, count }) => ({ tag: name, count }));
    let room = CHECKOUT_TOKENS;
    const tags = all.filter((row) => {
      const size = own.has(row.tag) ? 0 : countTokens(JSON.stringify(row));
      if (size > room) return false;
      room -= size;
      return true;
    });
    return { count: tags.length, tags, ...sparse({ total: all.length > tags.length && all.length }) };
  },
});
