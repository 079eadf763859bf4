import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { remoteAdmin } from "../remote/admin.ts";
import type { Settings } from "../settings/settings.ts";
import { type Team, type TeamAdmin, type TeamWithKey, teamAdmin } from "../teams/admin.ts";
import { openRegistry } from "../wiring/registry.ts";
import { type Invocation, isOn } from "./command.ts";
import { printable, table } from "./terminal.ts";

export async function addTeam(invocation: Invocation): Promise<undefined> {
  const team = await withAdmin(invocation.settings, (admin) => admin.add(nameIn(invocation)));
  await invocation.print(team, () => keyText(`Added the team ${team.name}.`, team));
}

export async function listTeams({ settings, print }: Invocation): Promise<undefined> {
  const teams = await withAdmin(settings, (admin) => admin.list());
  const rows = teams.map((team) => [team.name, stateOf(team), `added ${team.created_at.slice(0, 10)}`]);
  await print(
    { teams },
    () => printable(table(rows)) || "There are no teams; make one with add-team <name>.",
  );
}

export async function rotateKey(invocation: Invocation): Promise<undefined> {
  const readOnly = isOn(invocation, "read-only");
  const team = await withAdmin(invocation.settings, (admin) => admin.rotate(nameIn(invocation), readOnly));
  const news = `${team.name} has a new ${readOnly ? "read-only " : ""}key; any earlier one has stopped working.`;
  await invocation.print(team, () => keyText(news, team));
}

export async function revokeTeam(invocation: Invocation): Promise<undefined> {
  const readOnly = isOn(invocation, "read-only");
  const team = await withAdmin(invocation.settings, (admin) => admin.revoke(nameIn(invocation), readOnly));
  await invocation.print(team, () =>
    readOnly
      ? `Revoked the read-only key of ${team.name}.`
      : `Revoked the team ${team.name}. Its entries stay, and rotate-key reinstates it.`,
  );
}

async function withAdmin<T>(settings: Settings, job: (admin: TeamAdmin) => Promise<T>): Promise<T> {
  const { url, adminApiKey } = settings;
  if (url) return job(remoteAdmin({ url, key: adminApiKey, keyVariable: "INKWELL_ADMIN_API_KEY" }));
  await using registry = closing(await openRegistry(settings));
  return await job(teamAdmin(registry));
}

function nameIn({ positionals: [name, extra] }: Invocation): string {
  if (name !== undefined && extra === undefined) return name;
  throw invalid("This command takes one team; pass its name, such as platform.");
}

function stateOf({ revoked_at, has_read_only_key }: Team): string {
  if (revoked_at) return `revoked ${revoked_at.slice(0, 10)}`;
  return has_read_only_key ? "active, with a read-only key" : "active";
}

const keyText = (news: string, { api_key }: TeamWithKey) =>
  printable(`${news}\nAPI key (shown only this once): ${api_key}`);
