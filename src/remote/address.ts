/** The server's base URL. People often paste the /mcp or /sse URL that their client uses. */
export function serverAddress(url: string): string {
  return url.replace(/\/(?:mcp|sse)$/, "");
}
