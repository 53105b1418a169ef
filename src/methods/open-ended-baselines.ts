// Baselines for questions that have no options: one greedy chain of thought, and the majority of sampled chains.
import { z } from "zod";
import type { Writing } from "../core/ask.ts";
import { ItemError } from "../core/errors.ts";
import { at, groupBy, times } from "../core/lists.ts";
import { canonicalAnswer } from "../core/open-answer.ts";
import { maxTokens, SAMPLING_TEMPERATURE } from "../core/sampling-settings.ts";
import { defineMethod, type Needs, type Tools } from "./method.ts";

/** Room for a number with its unit, or a short phrase. */
const ANSWER_TOKENS = 24;

const DIRECT_ONLY: Needs = { only: { readings: ["direct"], because: "it shows no options to read" } };

export const samplingSettings = {
  maxTokens,
  samples: z.int().min(1).max(1000).default(8).describe("Times to reason through each question"),
};

export interface Solution {
  reasoning: string;
  answer: string;
}

export const greedy = defineMethod({
  name: "greedy",
  title: "Greedy chain",
  summary: "Writes one chain of thought and takes its answer.",
  settings: z.strictObject({ maxTokens }),
  needs: DIRECT_ONLY,
  openEnded: true,
  examples: "worked",

  async decide(_, tools, { maxTokens }) {
    const solution = await solve(tools, { maxTokens });
    if (!solution) throw noAnswer();
    return { answer: solution.answer };
  },
});

export const majority = defineMethod({
  name: "majority",
  title: "Majority",
  summary: "Samples several chains of thought and takes their commonest answer.",
  settings: z.strictObject(samplingSettings),
  needs: DIRECT_ONLY,
  openEnded: true,
  examples: "worked",

  async decide(_, tools, settings) {
    const candidates = await sampleCandidates(tools, settings);
    const winner = at(candidates, tools.best(new Map(candidates.map(({ votes }, index) => [index, votes]))));
    return { answer: winner.answer, trace: { candidates: candidates.map(({ answer, votes }) => ({ answer, votes })) } };
  },
});

/** Generates a chain of thought and then its answer. Null if the model writes no answer. */
export async function solve(
  { generate }: Tools,
  how: Pick<Writing, "maxTokens" | "temperature" | "sample" | "aside" | "round">,
): Promise<Solution | null> {
  const { aside, round } = how;
  const reasoning = await generate({ form: "chain", options: [], ...how });
  const written = await generate({ form: "answer", options: [], reasoning, aside, round, maxTokens: ANSWER_TOKENS });
  const answer = written.trim().split("\n")[0] ?? "";
  return canonicalAnswer(answer) === ""
    ? null
    : { reasoning: reasoning.trim(), answer: answer.trim().replace(/\.$/, "") };
}

/** The distinct answers of sampled chains, each in its first wording. Throws if there are none. */
export async function sampleCandidates(
  tools: Tools,
  { samples, maxTokens }: { samples: number; maxTokens: number },
): Promise<(Solution & { votes: number })[]> {
  const solutions = await Promise.all(
    times(samples, (sample) => solve(tools, { maxTokens, temperature: SAMPLING_TEMPERATURE, sample })),
  );
  const equal = groupBy(
    solutions.filter((solution) => solution !== null),
    ({ answer }) => canonicalAnswer(answer),
  );
  if (equal.size === 0) throw noAnswer();
  return Array.from(equal.values(), (same) => ({ ...at(same, 0), votes: same.length }));
}

function noAnswer(): ItemError {
  return new ItemError("unparsed", "The model wrote no answer after its reasoning. More examples may help.");
}
