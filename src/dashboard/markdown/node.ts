import type { Token } from "markdown-it";

/** A markdown-it token, with the tokens nested inside it. */
export interface Node {
  token: Token;
  children: Node[];
  /** A heading's name in GitHub's links. */
  slug?: string;
}
