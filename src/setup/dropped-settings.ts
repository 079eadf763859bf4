import { FLAG_LIST } from "../settings/definitions.ts";
import { flagName } from "../settings/flags.ts";
import { isSecret } from "./launch.ts";
import type { Table } from "./syntax.ts";

/** The flags that an entry had and its replacement lacks, with their values. Those with a credential are left out. */
export function droppedSettings(old: Table, now: Table): string[] {
  const [before, after] = [wordsOf(old), wordsOf(now)];
  return FLAG_LIST.flatMap(([key, { placeholder }]) => {
    const flag = `--${flagName(key)}`;
    if (!before.includes(flag) || after.includes(flag)) return [];
    if (!placeholder) return [flag];
    const value = before[before.indexOf(flag) + 1] ?? "";
    return isSecret(key, value) ? [] : [flag, value];
  });
}

function wordsOf({ url, serverUrl, command, args }: Table): string[] {
  const address = url ?? serverUrl;
  return (address ? ["--url", address] : [command, args].flat()).map(String);
}
