// Errors and commands are full of quotes, dashes and capitals that were never meant as operators.

const QUOTED = /"[^"]*"/g;
/** Several lines, a label such as `KeyError:`, a place in a file, or SQL. */
const PASTED =
  /\S\s*\n\s*\S|[\w\])]: |\bline \d|:\d+:\d|\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER)\b.*\b(?:FROM|INTO|SET|TABLE|INDEX)\b|\bWHERE\b.*[=<>]/;
const ERROR_WORDS =
  /\b(?:cannot|can't|could(?:n't| not)|unable to|failed to|no such|not (?:found|defined|exist|allowed|permitted|an?|be)\b|(?:does|do|did|is|was|must|should|may|shall)(?: not|n't)|already (?:exists|in use)|invalid|unexpected|unknown|unrecognized|undefined|undeclared|expected|violates|not null|syntax error|is (?:missing|required|deprecated))/i;
const COMMANDS =
  /^(?:apt(?:-get)?|awk|bash|bun|cargo|cp|curl|docker|ffmpeg|find|gcc|git|go|gofmt|gradle|grep|helm|java|javac|kubectl|ls|make|mkdir|mvn|node|npm|openssl|pip|ps|psql|pytest|python3?|rm|rsync|sed|sh|ssh|sudo|tar|terraform|unzip|wget|xcodebuild|yarn)$/;
/** A sentence cannot stop at one of these, so what follows is part of it: `why do we use -Werror`. */
const NEEDS_NEXT_WORD =
  /^(?:the|an?|does|did|is|was|if|of|with|without|about|than|uses?|using|pass(?:es|ing)?|adds?|adding|drop(?:ping)?|remov(?:e|ing)|needs?|enable|disable|option|flag|argument)$/i;

/**
 * The part of a query in which operators count. In an error message only an exclusion at the end does, since a person
 * may add one; in pasted output not even that.
 */
export function splitAtOperators(query: string): { plain: string; rest: string } {
  const outsideQuotes = query.replace(QUOTED, '""');
  if (PASTED.test(outsideQuotes)) return { plain: query, rest: "" };
  if (!ERROR_WORDS.test(outsideQuotes) || /^\S+ NOT \S+$/.test(outsideQuotes.trim()))
    return { plain: "", rest: query };
  const tokens = query.trim().split(/\s+/);
  const end =
    tokens.findLastIndex(
      (token, i) => !/^-\p{Ll}{3,}$/u.test(token) || NEEDS_NEXT_WORD.test(tokens[i - 1] ?? ""),
    ) + 1;
  return { plain: tokens.slice(0, end).join(" "), rest: tokens.slice(end).join(" ") };
}

/** Whether a token with a dash is an option of a command, such as the `-I` of `curl -I`, and so excludes nothing. */
export function isCommandOption(tokens: string[], at: number): boolean {
  const [written = "", next] = tokens.slice(at);
  const token = written.replace(/[?!.,;:)]+$/, "");
  if (!/^-[A-Za-z]/.test(token)) return false;
  if (token.length === 2 || token.includes("=") || /^[./~$'\d]|:\/\//.test(next ?? "")) return true;
  if (/^-\w+:\S/.test(token) || NEEDS_NEXT_WORD.test(tokens[at - 1] ?? "")) return true;
  if (/^(?:flag|option|switch)\b/i.test(next ?? "")) return true;
  const followsCommand = tokens.slice(0, at).some((word) => COMMANDS.test(word));
  const isLast = tokens.slice(at).every((word) => word.startsWith("-"));
  return followsCommand && (!isLast || !/^-.*[aeiouy].*\w/.test(token) || token.length < 5);
}
