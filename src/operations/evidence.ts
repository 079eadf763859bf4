// The `evidence` argument. It is screened on the writer's machine, so a quote from an ignored file goes nowhere.
import * as z from "zod/mini";
import { InkwellError } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { sparse } from "../base/sparse.ts";
import { clip } from "../base/text.ts";
import type { CodeChecker, Screened } from "../code/checker.ts";
import { anchorKeyOf, type Evidence, faultOf, toEvidence } from "../entry/evidence.ts";
import { lenient, type Parameter } from "./parameters.ts";

/** In a review of several entries, each quote says which it is for. */
export type GivenEvidence = Evidence & { entry_id?: string };

function split(value: string): unknown {
  const json = /^\s*[[{]/.test(value) && parseJson(value);
  return json || !value.trim() ? [json || []].flat() : [toEvidence(value)];
}

export function evidenceList(
  description: string,
  hasEntryIds = false,
): Parameter<GivenEvidence[] | undefined> {
  const itemOf = (item: unknown) => ({
    ...toEvidence(item),
    ...(isObject(item) && item.entry_id ? { entry_id: `${item.entry_id}` } : {}),
  });
  const convert = (value: unknown) =>
    value === undefined
      ? value
      : [value]
          .flat()
          .flatMap((item) => (typeof item === "string" ? split(item) : [item]))
          .map(itemOf);
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const properties = { file: text, quote: text, absent: flag, ...(hasEntryIds && { entry_id: text }) };
  return {
    schema: {
      type: "array",
      items: { type: "object", properties, required: ["file", "quote"] },
      description,
    },
    check: lenient(convert, z.custom<GivenEvidence[] | undefined>()),
    expected: "a list of {file, quote}",
    help: 'Up to 3 lines of code that make it true, as "file: quote", or "file lacks: text" for a bug or gap',
    placeholder: "file: quote",
    split,
  };
}

/**
 * Writes with the quotes that pass, and tells of the others. If none passes, the entry keeps what it had. A checker
 * without `screen` stands for a client, which has screened them.
 */
export async function withScreened<Result extends object>(
  given: Evidence[] | undefined,
  checker: CodeChecker | undefined,
  write: (evidence: Evidence[] | undefined) => Promise<Result>,
): Promise<Result> {
  if (!given?.length) return write(given);
  const all = given.slice(0, 2 * LIMITS.quotes).map(toEvidence);
  const screened: Screened[] =
    (await checker?.screen?.(all)) ?? all.map((evidence) => ({ evidence, fault: faultOf(evidence) }));
  const good = new Map(
    screened.flatMap(({ evidence, fault }) => (fault ? [] : [[anchorKeyOf(evidence), evidence]])),
  );
  const kept = [...good.values()].slice(0, LIMITS.quotes);
  const warnings = screened.flatMap(({ fault }, i) =>
    fault
      ? `Evidence ${i + 1}${all[i]?.file ? ` (${clip(all[i].file, 200)})` : ""} was left out: ${fault}`
      : [],
  );
  if (good.size > kept.length || given.length > all.length)
    warnings.push("An entry takes 3 quotes, so the others were left out.");
  try {
    const result: Result & { warnings?: string[] } = await write(kept.length > 0 ? kept : undefined);
    return { ...result, ...sparse({ warnings: [...warnings, ...(result.warnings ?? [])] }) };
  } catch (error) {
    // A confirmation is refused for lack of the very evidence that was left out.
    if (error instanceof InkwellError && error.code === "invalid")
      error.message = [error.message, ...warnings].join("\n");
    throw error;
  }
}
