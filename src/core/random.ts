import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { at } from "./lists.ts";

const FRACTIONS = 2 ** 32;

export interface Random {
  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number;
  /** A number from 0 up to, but not including, 1. */
  fraction(): number;
  pick<T>(list: readonly T[]): T;
  shuffle<T>(list: readonly T[]): T[];
  /** A lazy shuffle, for when only the first few elements are needed. */
  draw<T>(list: readonly T[]): Generator<T>;
}

/** The draws of one repeat of one run: each purpose and question gets a generator of its own. */
export type Seeds = (purpose: string, questionId?: string) => Random;

export function seeds(seed: number, repeat: number): Seeds {
  return (purpose, questionId = "") => seededRandom(JSON.stringify([seed, repeat, purpose, questionId]));
}

/** Stored experiments reproduce only while the same key gives the same draws: never change this. */
export function seededRandom(key: string): Random {
  const generator = xoroshiro128plusFromState([1, 2, 3, 4].map((lane) => hash32(`${lane}${key}`)));
  const below = (count: number): number => uniformInt(generator, 0, count - 1);

  // Fisher-Yates, with the swaps kept aside so that the list is neither copied nor changed.
  function* draw<T>(list: readonly T[]): Generator<T> {
    const swapped = new Map<number, number>();
    for (let next = 0; next < list.length; next++) {
      const chosen = next + below(list.length - next);
      yield at(list, swapped.get(chosen) ?? chosen);
      swapped.set(chosen, swapped.get(next) ?? next);
    }
  }

  return {
    below,
    draw,
    fraction: () => below(FRACTIONS) / FRACTIONS,
    pick: (list) => at(list, below(list.length)),
    shuffle: (list) => [...draw(list)],
  };
}

/** Web Crypto's hashes are asynchronous, and a seed only needs to be well mixed. */
function hash32(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    hash ^= hash >>> 16;
  }
  return hash;
}
