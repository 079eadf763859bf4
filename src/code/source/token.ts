/**
 * A word or one other character. Text is split the same way in code, strings and comments, so that a fragment gives
 * the tokens that it has in its file.
 */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** The white space before it: none, a line break, or else as it stands. */
  space: string;
  /** That space is part of the meaning: exactly, as in a string, or by being there, as in a shell command. */
  spacing?: "exact" | "present";
  within: "code" | "string" | "comment";
  /** A formatter may add or remove it: a trailing comma, a semicolon, parentheses that group nothing. */
  isLayout: boolean;
  /** It opens or closes a string that means the same in single and in double quotes. */
  isQuoteMark?: boolean;
  /** Where indentation is syntax, the first token of each statement has its column. */
  indent?: number;
}
