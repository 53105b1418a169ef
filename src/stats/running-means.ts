import { getOrMake } from "../core/lists.ts";

/** A running mean for each key. */
export class RunningMeans<Key extends string | number> {
  readonly #totals = new Map<Key, { total: number; count: number }>();

  static pooled<Key extends string | number>(parts: readonly RunningMeans<Key>[]): RunningMeans<Key> {
    const all = new RunningMeans<Key>();
    for (const part of parts) for (const [key, { total, count }] of part.#totals) all.add(key, total, count);
    return all;
  }

  add(key: Key, value: number | boolean, count = 1): void {
    const entry = getOrMake(this.#totals, key, () => ({ total: 0, count: 0 }));
    entry.total += Number(value);
    entry.count += count;
  }

  meanOf(key: Key): number | null {
    const entry = this.#totals.get(key);
    return entry ? entry.total / entry.count : null;
  }

  /** In order of key, so that no figure depends on the order in which items ended. */
  list(): { key: Key; mean: number; count: number }[] {
    const entries = Array.from(this.#totals, ([key, { total, count }]) => ({ key, mean: total / count, count }));
    return entries.sort((a, b) => (a.key < b.key ? -1 : 1));
  }
}
