/** A stretch of a file that is not plain code. */
export interface Span {
  start: number;
  end: number;
  /**
   * A `string` starts and ends with its quote marks. A `literal` is other text that counts exactly: a regular
   * expression, a here-document or part of a template. `text`, as in JSX, may be wrapped anew.
   */
  kind: "comment" | "string" | "literal" | "text";
}
