import type { Ask } from "../core/ask.ts";
import { at, range } from "../core/lists.ts";
import { isSameAnswer } from "../core/open-answer.ts";
import { excludeUntilClear, exclusionSettings, type Round, survivorsOf } from "./eot-loop.ts";
import { defineMethod } from "./method.ts";
import { sampleCandidates, samplingSettings, solve } from "./open-ended-baselines.ts";

/** EoT for questions with no options: sample, exclude, and write the answer. */
export const eotOpen = defineMethod({
  name: "eot-open",
  title: "EoT, open-ended",
  summary: "Samples answers, runs EoT on them as options, and writes a final answer from those that are left.",
  settings: exclusionSettings.extend(samplingSettings),
  needs: {
    only: {
      readings: ["direct", "zero-shot-cot"],
      because: "it needs probabilities, and has no examples with options",
    },
  },
  openEnded: true,
  examples: "worked",
  baselines: ["greedy", "majority"],

  largestShowing: (_, { samples }) => samples,

  async decide(_, tools, settings) {
    const candidates = tools.random.shuffle(await sampleCandidates(tools, settings));
    const texts = candidates.map(({ answer }) => answer);
    if (texts.length === 1) return { answer: at(texts, 0), trace: { candidates: texts, rounds: [] as Round[] } };

    // Round 0 was the sampling.
    const ask: Ask = ({ options, round = 0 }) => tools.ask({ options, texts, round: round + 1 });
    const { answer: leader, trace } = await excludeUntilClear(range(texts.length), { ...tools, ask }, settings);
    const left = survivorsOf(trace, range(texts.length)).at(-1) ?? range(texts.length);

    const listed = [leader, ...left.filter((index) => index !== leader)].map((index) => at(candidates, index));
    const aside = [
      "These candidate answers are left, the most likely first.",
      ...listed.map(({ answer, reasoning }) => `Candidate: ${answer}\nIts reasoning: ${reasoning}`),
    ].join("\n\n");
    const final = await solve(tools, { maxTokens: settings.maxTokens, aside, round: trace.rounds.length + 1 });
    return { answer: final?.answer ?? at(texts, leader), trace: { candidates: texts, ...trace } };
  },

  secondMark: {
    title: "Right answer among the candidates",
    holds: ({ candidates }, { goldText = "" }) => candidates.some((candidate) => isSameAnswer(candidate, goldText)),
  },
});
