declare const Deno: {
  createHttpClient(options: { proxy: { transport: "tcp"; hostname: string; port: number } }): unknown;
};

const denoClients = new Map<string, unknown>();

/** Fetches an `http:` URL without a proxy. Both runtimes would send even a loopback request to `HTTP_PROXY`. */
export function fetchDirect(url: string, init: RequestInit): Promise<Response> {
  if (typeof Bun !== "undefined") return fetch(url, { ...init, proxy: false } as RequestInit);
  // Deno cannot turn the proxy off, but it can be told where to connect.
  const { host, hostname, port } = new URL(url);
  const target = { hostname: hostname.replace(/^\[(.*)\]$/, "$1"), port: Number(port || 80) };
  if (!denoClients.has(host))
    denoClients.set(host, Deno.createHttpClient({ proxy: { transport: "tcp", ...target } }));
  return fetch(url, { ...init, client: denoClients.get(host) } as RequestInit);
}
