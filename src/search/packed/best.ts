export interface ScoredSlots {
  slots: Uint32Array;
  /** By slot. */
  scores: Float32Array;
  /** Ties go by key, so that the outcome does not depend on the order of writes. */
  keyAt(slot: number): string;
}

/** The best `limit` slots that pass. Most filters pass most entries, so at first only the leaders are asked about. */
export function bestAccepted(
  scored: ScoredSlots,
  limit: number,
  accepts: (slot: number) => boolean,
): number[] {
  const leaders = best(scored, limit + 8);
  const accepted: number[] = [];
  for (const slot of leaders) if (accepted.length < limit && accepts(slot)) accepted.push(slot);
  return accepted.length === limit || leaders.length === scored.slots.length
    ? accepted
    : best(scored, limit, accepts);
}

/** Best first. Few slots ever enter the top `limit`, so insertion into a sorted list is as fast as a heap. */
function best(
  { slots, scores, keyAt }: ScoredSlots,
  limit: number,
  accepts?: (slot: number) => boolean,
): number[] {
  const leaders: number[] = [];
  const beats = (a: number, b: number) =>
    (scores[a] as number) > (scores[b] as number) || (scores[a] === scores[b] && keyAt(a) < keyAt(b));
  let bar = -Infinity;
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i] as number;
    if ((scores[slot] as number) < bar) continue;
    const isFull = leaders.length === limit;
    if ((isFull && !beats(slot, leaders[limit - 1] as number)) || (accepts && !accepts(slot))) continue;
    let at = isFull ? limit - 1 : leaders.length;
    for (; at > 0 && beats(slot, leaders[at - 1] as number); at--) leaders[at] = leaders[at - 1] as number;
    leaders[at] = slot;
    if (leaders.length === limit) bar = scores[leaders[limit - 1] as number] as number;
  }
  return leaders;
}
