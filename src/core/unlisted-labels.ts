// Labels that a server left out of its list of likeliest tokens.
import type { Distribution, Missing } from "./ask.ts";
import { ItemError } from "./errors.ts";
import type { AskStep } from "./item.ts";
import { at } from "./lists.ts";
import type { OptionId } from "./question.ts";

export function distributionOf({ shown, probabilities, missing, ceiling }: AskStep): Distribution {
  const shares = new Map(shown.map((option, index) => [option, at(probabilities, index)]));
  return missing ? Object.assign(shares, { missing, ceiling }) : shares;
}

/** The probabilities in the order shown, with the ceiling for missing labels: log(0) would dominate a mean. */
export function upperBounds(distribution: Distribution): number[] {
  const { missing = [], ceiling = 0 } = distribution;
  // Averaged over chains, the ceiling can exceed every listed probability. A missing label must not rank first.
  const substitute = Math.min(ceiling, Math.max(...distribution.values()));
  return Array.from(distribution, ([option, probability]) => (missing.includes(option) ? substitute : probability));
}

/** Throws an `ItemError` if the server listed none of these options' labels. */
export function checkSomeListed(options: readonly OptionId[], { missing = [] }: Missing): void {
  if (options.some((option) => !missing.includes(option))) return;
  throw new ItemError(
    "unparsed",
    "The server listed none of the labels among its likeliest tokens. More examples, or the text reading, may help.",
  );
}
