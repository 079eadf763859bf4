/** `kb://<id>`, safe as the destination of a Markdown link. An id is any text that a person typed. */
export function entryAddress(id: string): string {
  return `kb://${encodeURIComponent(id.toWellFormed()).replaceAll("(", "%28").replaceAll(")", "%29")}`;
}
