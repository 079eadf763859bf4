import { randomBytes } from "node:crypto";
import { InkwellError, invalid } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { clip } from "../base/text.ts";
import { isoSecond } from "../base/time.ts";
import { type LiveKeys, liveKeysOf } from "./live-keys.ts";
import type { TeamChange, TeamRecord, TeamRegistry } from "./registry.ts";

export const TEAM_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export type Team = ReturnType<typeof publicView>;
/** Returned when a key is created; it cannot be read again. */
export type TeamWithKey = Team & { api_key: string };

/** Team management, on a local registry or through a remote server. */
export interface TeamAdmin {
  list(): Promise<Team[]>;
  add(name: string): Promise<TeamWithKey>;
  /** Replaces the team's key, which also reinstates a revoked team; or gives it a new read-only key. */
  rotate(name: string, readOnly: boolean): Promise<TeamWithKey>;
  /** Revokes both keys, or only the read-only one. The entries stay. */
  revoke(name: string, readOnly: boolean): Promise<Team>;
}

/** Throws if the team's keys are no longer those that the caller saw when it chose its action. */
export async function refuseOtherKeys(
  registry: TeamRegistry,
  name: string,
  expected: LiveKeys,
): Promise<void> {
  const team = await registry.named(name);
  if (!team || liveKeysOf(publicView(team)) === expected) return;
  throw new InkwellError(
    "version_conflict",
    `The keys of ${name} were changed elsewhere, so nothing was done; look at the team as it is now, then choose again.`,
  );
}

export function teamAdmin(registry: TeamRegistry): TeamAdmin {
  async function existing(name: string): Promise<TeamRecord> {
    const team = await registry.named(name);
    if (team) return team;
    throw new InkwellError("not_found", `No team is named "${clip(name, 64)}"; list-teams shows them.`);
  }

  async function changed(team: TeamRecord, change: TeamChange): Promise<Team> {
    await registry.update(team.name, change);
    return publicView({ ...team, ...change });
  }

  return {
    list: async () => (await registry.all()).map(publicView),

    async add(name) {
      if (!TEAM_NAME.test(name))
        throw invalid(
          `A team cannot be named ${JSON.stringify(clip(name, 70))}; use up to 64 of a-z, 0-9, - and _, starting with a letter or digit.`,
        );
      const api_key = newKey();
      const team = { name, folder: name, key_hash: sha256(api_key), created_at: isoSecond() };
      if (await registry.insert(team))
        return { ...publicView({ ...team, read_only_key_hash: null, revoked_at: null }), api_key };
      throw new InkwellError(
        "duplicate",
        `The team ${name} already exists; choose another name, or give it a new key with rotate-key.`,
      );
    },

    async rotate(name, readOnly) {
      const team = await existing(name);
      if (readOnly && team.revoked_at)
        throw invalid(`The team ${name} is revoked; give it a new full key first.`);
      const api_key = newKey();
      const change = readOnly
        ? { read_only_key_hash: sha256(api_key) }
        : {
            key_hash: sha256(api_key),
            ...(team.revoked_at && { revoked_at: null, read_only_key_hash: null }),
          };
      return { ...(await changed(team, change)), api_key };
    },

    async revoke(name, readOnly) {
      const team = await existing(name);
      return changed(
        team,
        readOnly ? { read_only_key_hash: null } : { revoked_at: team.revoked_at ?? isoSecond() },
      );
    },
  };
}

// The prefix lets secret scanners recognise a key, and keeps it from starting with a dash.
const newKey = () => `inkwell_${randomBytes(32).toString("base64url")}`;

function publicView({ name, folder, created_at, revoked_at, read_only_key_hash }: TeamRecord) {
  const has_read_only_key = Boolean(read_only_key_hash) && !revoked_at;
  return { name, folder, created_at, revoked_at, has_read_only_key };
}
