import { range } from "../../src/core/lists.ts";
import { seeds } from "../../src/core/random.ts";
import { createTools } from "../../src/methods/create-tools.ts";

/** Runs a method against `weigh`, which gives the shown options' weights. They are normalised unless `raw`. */
export async function decide(method, { count, weigh, settings = {}, seed = 1, id = "q", raw = false }) {
  const showings = [];
  const flags = new Set();
  async function ask({ options, round = 0 }) {
    const weights = weigh(options, showings.length);
    showings.push({ options: [...options], round });
    const total = raw ? 1 : weights.reduce((sum, weight) => sum + weight);
    return new Map(options.map((option, index) => [option, weights[index] / total]));
  }
  const tools = createTools({
    method: method.name,
    questionId: id,
    seeds: seeds(seed, 0),
    ask,
    flag: (flag) => flags.add(flag),
  });
  const decision = await method.decide({ id, optionIds: range(count) }, tools, method.settings.parse(settings));
  return { ...decision, showings, flags: [...flags] };
}

export const alwaysA = (options) => options.map((_, position) => (position === 0 ? 9 : 1));
