import * as z from "zod/mini";
import { setPin } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { named, result, strings } from "./outputs.ts";
import { entryId, expectedVersion } from "./shared-parameters.ts";

const pinning = <Name extends "pin" | "unpin">(name: Name, summary: string) =>
  defineOperation({
    name,
    summary,
    parameters: () => ({ entry_id: entryId, expected_version: expectedVersion }),
    positional: ["entry_id"],
    output: () => result({ ...named(), action: z.string(), version: z.string() }, { warnings: strings() }),
    examples: [`${name} 3f6c1a52`],
    effect: "writes",
    idempotent: true,
    isForPeople: true,
    run: (args, { knowledge, caller }) => setPin(knowledge, args, name === "pin", caller),
  });

export const pin = pinning("pin", "Make an entry a rule: it is in every brief, and agents cannot change it");
export const unpin = pinning("unpin", "Make a pinned entry an ordinary one again");
