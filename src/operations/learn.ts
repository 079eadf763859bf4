import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { defineOperation } from "./operation.ts";
import { result } from "./outputs.ts";
import { count, forPeople, list } from "./parameters.ts";

export const learn = defineOperation({
  name: "learn",
  summary: "Read the next page of this repository's past conversations and commit messages",
  description: () =>
    "A page of unread past conversations and commits. remember, with from, what lasts and no file tells; pass the refs as done.",
  parameters: () => ({
    done: forPeople(list("Refs that you have read")),
    max_tokens: count({ default: 5000, min: 1, max: 20_000 }),
  }),
  output: () =>
    result({
      moments: z.array(z.object({ ref: z.string(), date: z.string(), text: z.string() })),
      remaining: z.number(),
    }),
  examples: ["learn", "learn --done conversation:3f6c1a52e0,commit:9d41c7b2aa"],
  effect: "writes",
  writesWith: () => false,
  idempotent: true,
  isClientSide: true,
  async run() {
    throw invalid(
      'The past stays on the machine that has it, so no server gives it; connect through "inkwell --url <address>".',
    );
  },
});
