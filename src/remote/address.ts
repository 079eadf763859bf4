/** The server's own address. People paste the one that they gave their MCP client. */
export function serverAddress(url: string): string {
  return url.replace(/\/(?:mcp|sse)$/, "");
}
