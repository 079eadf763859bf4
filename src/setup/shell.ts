/** Quotes a command for a POSIX shell. */
export function shellLine(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

/** In PowerShell a quoted program is only a string, unless `&` calls it. Curly quotes end a string too. */
export function powerShellLine(words: string[]): string {
  const line = words
    .map((word) =>
      /^(?:--[a-z-]+|[a-z/][\w:./-]*)$/i.test(word) ? word : `'${word.replace(/['‘-‛]/g, "$&$&")}'`,
    )
    .join(" ");
  return line.startsWith("'") ? `& ${line}` : line;
}

/** Quotes a command for the shell in which a client runs hooks. */
export function hookLine(words: string[], { usesPowerShell }: { usesPowerShell: boolean }): string {
  if (process.platform !== "win32") return shellLine(words);
  // With forward slashes most paths need no quotes, and then the line starts in any shell.
  const plain = words.map((word) => (/^[a-z]:\\/i.test(word) ? word.replaceAll("\\", "/") : word));
  return usesPowerShell ? powerShellLine(plain) : shellLine(plain);
}

/** The words of a line that `hookLine` made. */
export function wordsOfHookLine(line: string, { usesPowerShell }: { usesPowerShell: boolean }): string[] {
  const isPowerShell = usesPowerShell && process.platform === "win32";
  const words = line.replace(/^& /, "").match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  return words.map((word) =>
    isPowerShell
      ? word.replace(/^'(.*)'$/s, "$1").replace(/(['‘-‛])\1/g, "$1")
      : word.replace(/'([^']*)'|\\(')/g, "$1$2"),
  );
}
