import { plural } from "../base/text.ts";
import { Checker, type CheckResult, type Finding } from "../setup/check.ts";
import type { Client } from "../setup/clients.ts";
import { type Invocation, isOn } from "./command.ts";
import { bold, indent, printable, table } from "./terminal.ts";

const STATES = { ok: "ok", problem: "MEND", unchecked: "unknown", off: "off" };

export async function runSetupCheck(invocation: Invocation, clients: Client[]): Promise<number> {
  const checker = new Checker(isOn(invocation, "hooks"));
  const results = await Array.fromAsync(clients, (client) => checker.check(client));
  const count = (wanted: Finding["state"]) =>
    results.flatMap(findingsOf).filter(([, { state }]) => state === wanted).length;
  const [problems, unchecked] = [count("problem"), count("unchecked")];
  const summary = [
    problems ? `${plural(problems, "thing")} to mend.` : "Found nothing to mend.",
    unchecked ? `${plural(unchecked, "thing")} could not be checked.` : [],
  ];
  await invocation.print({ clients: results, problems, unchecked }, () =>
    [...results.map(resultText), summary.flat().join(" ")].join("\n\n"),
  );
  return problems ? 1 : 0;
}

function findingsOf({ server, hooks, last_hook }: CheckResult): [string, Finding][] {
  const all = Object.entries({ Server: server, Hooks: hooks, "Last hook": last_hook });
  return all.flatMap(([label, finding]) => (finding ? [[label, finding]] : []));
}

function resultText(result: CheckResult): string {
  const rows = findingsOf(result).flatMap(([label, { state, text, remedy }]) => [
    [label, STATES[state], text],
    ...(remedy ? [["", "", remedy]] : []),
  ]);
  return `${bold(result.client)}\n${indent(printable(table(rows)))}`;
}
