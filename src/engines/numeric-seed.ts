import type { GenerateRequest } from "../core/model.ts";
import { seededRandom } from "../core/random.ts";

/** A request's seed as the signed 32-bit number that llama.cpp and servers take. Stored runs depend on its values. */
export function numericSeed(seed: GenerateRequest["seed"]): number {
  return seededRandom(String(seed)).below(2 ** 31 - 1);
}
