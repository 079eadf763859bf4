import type { Team } from "../../teams/admin.ts";
import { When } from "../parts/labels.tsx";
import { EndedKey, Failure, ShownKey } from "./outcomes.tsx";
import type { Teams } from "./use-teams.ts";

export function Row({ team, teams }: { team: Team; teams: Teams }) {
  const { name, created_at, revoked_at, has_read_only_key } = team;
  /** Asks for confirmation if `endsKey`, since a replaced or revoked key cannot be restored. */
  const button = (label: string, action: "rotate" | "revoke", isReadOnly: boolean, endsKey: boolean) => {
    const both = action === "revoke" && has_read_only_key && "Both keys";
    const ended = isReadOnly ? "The read-only key" : both || "The full key";
    const click = () =>
      (!endsKey || confirm(`${ended} of ${name} will stop working at once. Go on?`)) &&
      teams.change(team, action, isReadOnly);
    return (
      <button type="button" class={action === "revoke" ? "danger" : undefined} onClick={click}>
        {label}
      </button>
    );
  };
  return (
    <li class="card team">
      <header>
        <div>
          <strong>{name}</strong> {revoked_at && <span class="pill warn">revoked</span>}
          <p class="dim small">
            added <When date={created_at} />
            {revoked_at && "; its entries are kept"}
            {has_read_only_key && "; it has a read-only key too"}
          </p>
        </div>
        {button(revoked_at ? "Reinstate" : "New key", "rotate", false, !revoked_at)}
        {!revoked_at && button("New read-only key", "rotate", true, has_read_only_key)}
        {has_read_only_key && button("Revoke read-only key", "revoke", true, true)}
        {!revoked_at && button("Revoke", "revoke", false, true)}
      </header>
      {teams.failure?.team === name && <Failure text={teams.failure.text} />}
      {teams.keys
        .filter((key) => key.team.name === name)
        .map((key) =>
          key.hasEnded ? (
            <EndedKey key={key.text} newKey={key} />
          ) : (
            <ShownKey key={key.text} newKey={key} onHide={() => teams.hide(key)} />
          ),
        )}
    </li>
  );
}
