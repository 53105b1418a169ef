import { z } from "zod";
import { at } from "../core/lists.ts";
import { softmax } from "../core/probability.ts";
import { asContinuation, clozePrompt } from "./prompts/cloze.ts";
import { defineReading } from "./reading.ts";

export const cloze = defineReading({
  name: "cloze",
  title: "Cloze",
  summary: "Shows no options, and scores each one's text as the answer.",
  settings: z.strictObject({
    normalise: z
      .enum(["none", "characters", "tokens"])
      .default("characters")
      .describe("What an option's log-probability is divided by"),
  }),
  examples: "plain",
  listsOptions: false,
  givesProbabilities: true,

  async read(showing, { continuations }, { normalise }) {
    const { options } = showing.question;
    const prompt = clozePrompt(showing);
    const scores = await continuations(prompt, options.map(asContinuation));
    const normalised = scores.map(({ logProbability, tokens }, index) => {
      const length = { none: 1, characters: Array.from(at(options, index)).length, tokens }[normalise];
      // An option can be empty.
      return logProbability / Math.max(1, length);
    });
    return { probabilities: softmax(normalised), labelMass: null, scores, prompt };
  },
});
