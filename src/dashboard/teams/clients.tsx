import type { Connection } from "../../http/oauth/connections.ts";
import { request } from "../api.ts";
import { When } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useApp, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";

export function Clients() {
  const remote = useRemote(() => request<{ clients: Connection[] }>("/api/clients"));
  useTitle("Clients");
  return (
    <div class="page">
      <h1>Connected clients</h1>
      <p class="dim clients-note">
        A client chooses its own name, so check its address. Agents that send the key itself are not listed.
      </p>
      <Loaded remote={remote}>
        {({ clients }) =>
          clients.length ? (
            <ul>
              {clients.map((client) => (
                <Client key={client.id} client={client} />
              ))}
            </ul>
          ) : (
            <Empty title="No client is connected">
              One such as ChatGPT or claude.ai appears here once you have allowed it with a key.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Client({ client }: { client: Connection }) {
  const { act } = useApp();
  const { id, returns_to, read_only, connected_at, refreshed_at } = client;
  const name = client.name || "a client without a name";
  const disconnect = () =>
    confirm(`Disconnect ${name}? It will need a key to connect again.`) &&
    act(() => request(`/api/clients/${id}/disconnect`, {}).then(() => ({ text: `Disconnected ${name}.` })));
  return (
    <li class="card client">
      <header>
        <div>
          <strong>
            <bdi>{name}</bdi>
          </strong>{" "}
          {read_only !== null && <span class="pill">{read_only ? "reads" : "reads and writes"}</span>}
          <p class="small">{returns_to}</p>
          <p class="dim small">
            {id};{" "}
            {connected_at && (
              <>
                connected <When date={connected_at} />;{" "}
              </>
            )}
            last refreshed <When date={refreshed_at} />
          </p>
        </div>
        <button type="button" class="danger" onClick={disconnect}>
          Disconnect
        </button>
      </header>
    </li>
  );
}
