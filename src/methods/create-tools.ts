import type { Ask, Distribution, Generate } from "../core/ask.ts";
import type { Flag } from "../core/item.ts";
import { at } from "../core/lists.ts";
import type { OptionId } from "../core/question.ts";
import type { Seeds } from "../core/random.ts";
import type { Scores, Tools } from "./method.ts";

export interface ToolSources {
  method: string;
  questionId: string;
  hasClasses?: boolean;
  seeds: Seeds;
  ask: Ask;
  generate: Generate;
  flag: (flag: Flag) => void;
}

/** The tools for one method on one question. */
export function createTools({ method, questionId, hasClasses, seeds, ask, generate, flag }: ToolSources): Tools {
  // Not seeded by method, so that all methods break the same tie in the same way.
  const ties = seeds("tie", questionId);

  function pickExtreme(scores: Scores, extreme: (...values: number[]) => number): OptionId {
    const score = extreme(...scores.values());
    const tied = [...scores.keys()].filter((option) => scores.get(option) === score);
    if (tied.length === 1) return at(tied, 0);
    flag("tie");
    return ties.pick(tied);
  }

  function worst(scores: Distribution): OptionId {
    const { missing } = scores;
    if (!missing) return pickExtreme(scores, Math.min);
    if (missing.length === 1) return at(missing, 0);
    // Missing labels are not tied: their order is unknown.
    flag("unranked");
    return ties.pick(missing);
  }

  const best = (scores: Scores): OptionId => pickExtreme(scores, Math.max);
  const shared = hasClasses && { sharedRandom: seeds(`method ${method} on every text`) };
  return { ask, generate, flag, random: seeds(`method ${method}`, questionId), ...shared, best, worst };
}
