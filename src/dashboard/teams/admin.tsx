import { Empty, Loaded } from "../parts/states.tsx";
import { Bar } from "../shell/bar.tsx";
import { useTitle } from "../shell/context.ts";
import { ThemeButton } from "../shell/theme.tsx";
import { LogOut } from "./log-out.tsx";
import { Failure } from "./outcomes.tsx";
import { Row } from "./row.tsx";
import { useTeams } from "./use-teams.ts";

/** By the second half of a double click, another button may have moved under the pointer. */
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Admin() {
  const teams = useTeams();
  useTitle("Teams");
  const add = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (await teams.add(String(new FormData(form).get("name")).trim())) form.reset();
  };
  return (
    <>
      <Bar>
        <div class="tools">
          <ThemeButton />
          <LogOut />
        </div>
      </Bar>
      {teams.refusal && (
        <p class="banner warn paused" role="alert">
          {teams.refusal.isOtherTeam
            ? teams.refusal.message
            : "This browser is no longer logged in as the admin. The keys below stay until you leave this page."}
          <a href="/login" target="_blank" rel="noopener">
            Log in, in a new tab
          </a>
        </p>
      )}
      <main onClickCapture={ignoreRepeat}>
        <div class="page">
          <form class="actions" onSubmit={add}>
            <h1 class="grows">Teams</h1>
            <input
              name="name"
              aria-label="Team name"
              placeholder="team-name"
              required
              pattern=".*\S.*"
              autocapitalize="none"
              autocomplete="off"
            />
            <button type="submit" class="primary">
              Add team
            </button>
          </form>
          {teams.failure && !teams.failure.team && <Failure text={teams.failure.text} />}
          <Loaded remote={teams.remote}>
            {(listed) =>
              listed.length ? (
                <ul>
                  {listed.map((team) => (
                    <Row key={team.name} team={team} teams={teams} />
                  ))}
                </ul>
              ) : (
                <Empty title="No teams yet">
                  Add one above. Each team has its own key, and entries that no other sees.
                </Empty>
              )
            }
          </Loaded>
        </div>
      </main>
    </>
  );
}
