/** A map to sets. A key with one value, by far the usual case, holds it bare to save memory. */
export class MultiMap<K, V extends object> {
  readonly #map = new Map<K, V | Set<V>>();

  add(key: K, value: V): void {
    const held = this.#map.get(key);
    if (held instanceof Set) held.add(value);
    else this.#map.set(key, held === undefined || held === value ? value : new Set([held, value]));
  }

  delete(key: K, value: V): void {
    const held = this.#map.get(key);
    if (held === value || (held instanceof Set && held.delete(value) && held.size === 0))
      this.#map.delete(key);
  }

  values(): V[] {
    return [...this.#map.keys()].flatMap((key) => this.get(key));
  }

  get(key: K): V[] {
    const held = this.#map.get(key);
    return held === undefined ? [] : held instanceof Set ? [...held] : [held];
  }
}
