/** Indexing that throws if the element is missing. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const value = list[index];
  if (value === undefined) throw new RangeError(`No element ${index} in a list of ${list.length}.`);
  return value;
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function range(count: number): number[] {
  return times(count, (index) => index);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Consecutive groups of `size`; the last may be smaller. */
export function groupsOf<T>(list: readonly T[], size: number): T[][] {
  return times(Math.ceil(list.length / size), (index) => list.slice(index * size, (index + 1) * size));
}

/** Groups are in order of first appearance. */
export function groupBy<T, Key>(list: Iterable<T>, keyOf: (value: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of list) getOrMake(groups, keyOf(value), () => []).push(value);
  return groups;
}

/** The mode. A tie goes to the smallest number. */
export function commonest(numbers: readonly number[]): number {
  const counts = [...groupBy(numbers, (number) => number)];
  counts.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || a - b);
  return at(counts, 0)[0];
}

/** A name that is taken gets `#2`, `#3` and so on. */
export function uniqueNames(wanted: readonly string[]): string[] {
  const copies = new Map<string, number>();
  return wanted.map((name) => {
    let unique = name;
    while (copies.has(unique)) {
      const copy = (copies.get(name) ?? 1) + 1;
      copies.set(name, copy);
      unique = `${name}#${copy}`;
    }
    copies.set(unique, 1);
    return unique;
  });
}

type MapLike<Key, Value> = { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown };

export function getOrMake<Key, Value>(map: MapLike<Key, Value>, key: Key, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/** The first `count` values, drawing no more from `values` than that. */
export function take<T>(values: Iterable<T>, count: number): T[] {
  const taken: T[] = [];
  if (count > 0) for (const value of values) if (taken.push(value) >= count) break;
  return taken;
}
