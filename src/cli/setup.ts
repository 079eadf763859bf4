import { join } from "node:path";
import { claudeFolder } from "../base/client-folders.ts";
import { type Failure, InkwellError, invalid, toFailure } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import { clip, closest } from "../base/text.ts";
import { claudeMemoryFolders } from "../importers/markdown/claude-folders.ts";
import type { Settings } from "../settings/settings.ts";
import { allClients, type Client, isInstalled } from "../setup/clients.ts";
import { leftoversOf } from "../setup/leftovers.ts";
import { type Action, type SetupResult, setUp } from "../setup/set-up.ts";
import { shellLine } from "../setup/shell.ts";
import { type Invocation, isOn } from "./command.ts";
import { answer, askIfUnanswered, statusOf, statusText } from "./conversations.ts";
import { askYesNo } from "./question.ts";
import { leftoversText } from "./setup-leftovers.ts";
import { bold, indent, printable, write } from "./terminal.ts";

export async function runSetup(invocation: Invocation): Promise<number | undefined> {
  const { settings, positionals } = invocation;
  const clients = clientsNamed(positionals);
  if (isOn(invocation, "check")) {
    if (isOn(invocation, "remove")) throw invalid("--check changes nothing; pass it without --remove.");
    return (await import("./setup-check.ts")).runSetupCheck(invocation, clients);
  }
  const request = {
    clients,
    remove: isOn(invocation, "remove"),
    hooks: isOn(invocation, "hooks"),
    dryRun: isOn(invocation, "dry-run"),
  };
  const left = request.remove && (await leftoversOf(clients, settings));
  const results: SetupResult[] = [];
  const failures: Failure[] = [];
  for (const client of clients) {
    try {
      results.push(await setUp(client, settings, request));
    } catch (error) {
      // One client's broken file must not block the others.
      if (clients.length === 1) throw error;
      failures.push({ client: client.name, ...toFailure(error) });
    }
  }
  const claude = request.remove ? undefined : results.find(({ client }) => client === "claude-code");
  const hasMemories = claude !== undefined && claudeMemoryFolders(claudeFolder()).length > 0;
  claude?.notes.push(...claudeNotes(settings, hasMemories));

  const isInstalling = !request.dryRun && !request.remove && results.length > 0;
  if (isInstalling && invocation.flags.has("conversations"))
    answer(settings, isOn(invocation, "conversations"));
  const past = isInstalling && isOn(invocation, "json") && (await statusOf(settings));
  const model_advice = isInstalling && (await (await import("./offer-model.ts")).modelOffer(settings));
  const json = {
    clients: [...results, ...failures],
    ...sparse({ dry_run: request.dryRun, past, model_advice, left }),
  };
  await invocation.print(json, () =>
    printable(
      [...results.map((result) => resultText(result, request.dryRun)), left && leftoversText(left)]
        .filter(Boolean)
        .join("\n\n"),
    ),
  );
  for (const { error } of failures) await write(process.stderr, `inkwell: ${printable(error)}\n`);
  if (hasMemories && !request.dryRun && !settings.url && !isOn(invocation, "json"))
    await offerImport(settings);
  if (isInstalling && !isOn(invocation, "json")) {
    await askIfUnanswered(settings);
    await write(process.stdout, `\n${printable(statusText(await statusOf(settings)))}\n`);
    if (model_advice) await write(process.stdout, `\n${printable(model_advice)}\n`);
  }
  return failures.length ? 1 : undefined;
}

function clientsNamed(names: string[]): Client[] {
  const all = allClients();
  const known = [...new Set(all.map(({ name }) => name))];
  const named = names.flatMap((name) => {
    const homes = all.filter((candidate) => candidate.name === name.toLowerCase());
    if (homes.length) return homes.some(isInstalled) ? homes.filter(isInstalled) : homes.slice(0, 1);
    const guess = closest(name, known);
    throw invalid(`There is no client "${clip(name, 60)}"; pass ${guess ?? `one of ${known.join(", ")}`}.`);
  });
  const clients = named.length ? [...new Set(named)] : all.filter(isInstalled);
  if (clients.length) return clients;
  throw new InkwellError(
    "not_found",
    `No client was found on this machine; name one of ${known.join(", ")}.`,
  );
}

function claudeNotes({ dataPath, entriesPath }: Settings, hasMemories: boolean): string[] {
  const store = ["--data-path", dataPath, ...(entriesPath ? ["--entries-path", entriesPath] : [])];
  const command = shellLine(["inkwell", "import", claudeFolder(), ...store]);
  return [
    `Claude Code keeps a memory of its own. To turn it off, set "autoMemoryEnabled": false in ${join(claudeFolder(), "settings.json")}.`,
    ...(hasMemories ? [`To bring in what it holds: ${command}`] : []),
  ];
}

async function offerImport(settings: Settings): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return;
  const { importFrom, importText } = await import("./transfer.ts");
  const { imported } = await importFrom(claudeFolder(), settings, true);
  if (imported === 0) return;
  if (await askYesNo(`\nImport Claude Code's memories now (${imported} new)?`, process.stdout))
    await write(process.stdout, `${importText(await importFrom(claudeFolder(), settings))}\n`);
}

function resultText({ client, path, action, server, hooks, notes }: SetupResult, dryRun: boolean): string {
  const line = (what: string, done: Action, file: string) =>
    `${what} ${dryRun && done !== "unchanged" ? "would be " : ""}${done} in ${file}`;
  const isChanged = action !== "unchanged" || (hooks && hooks.action !== "unchanged");
  const lines = [
    line("Server", action, path),
    server && indent(JSON.stringify(server)),
    hooks && line("Hooks", hooks.action, hooks.path),
    isChanged && !dryRun && "Restart it to load the change.",
    ...notes,
  ];
  return `${bold(client)}\n${indent(lines.filter(Boolean).join("\n"))}`;
}
