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

/** The probabilities in the order shown, with the ceiling for each that is missing: a logarithm of 0 would swamp a mean. */
export function upperBounds(distribution: Distribution): number[] {
  const { missing = [], ceiling = 0 } = distribution;
  // The mean ceiling of chains that listed different labels can exceed every mean probability. It must not lead.
  const standIn = Math.min(ceiling, Math.max(...distribution.values()));
  return Array.from(distribution, ([option, probability]) => (missing.includes(option) ? standIn : probability));
}

/** Ends the item if the server listed none of these options' labels. */
export function checkSomeListed(options: readonly OptionId[], { missing = [] }: Missing): void {
  if (options.some((option) => !missing.includes(option))) return;
  throw new ItemError(
    "unparsed",
    "The server listed none of the labels among its likeliest tokens. More examples, or the text reading, may help.",
  );
}
