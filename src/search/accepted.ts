/** One page of a ranking, from its top. */
export interface Leaders {
  keys: string[];
  /** The ranking has no further entries. */
  isAll: boolean;
}

/**
 * The best `limit` keys that pass a filter which the database cannot apply. Most filters pass most
 * entries, so it reads a short ranking first, then a long one, then all (`depth` is undefined).
 */
export async function firstAccepted(
  ranking: (depth: number | undefined) => Leaders | Promise<Leaders>,
  limit: number,
  accepts: (key: string) => boolean,
): Promise<string[]> {
  let accepted: string[] = [];
  for (const depth of [Math.max(200, 4 * limit), Math.max(2000, 40 * limit), undefined]) {
    const { keys, isAll } = await ranking(depth);
    accepted = keys.values().filter(accepts).take(limit).toArray();
    if (accepted.length === limit || isAll) break;
  }
  return accepted;
}
