import { z } from "zod";
import { answerPrompt } from "./prompts/reasoning.ts";
import { defineReading } from "./reading.ts";

export const direct = defineReading({
  name: "direct",
  title: "Direct",
  summary: "Reads each label's probability in one pass.",
  settings: z.strictObject({}),
  examples: "plain",
  listsOptions: true,
  givesProbabilities: true,
  labelsPrompt: answerPrompt,

  async read(showing, { labels }) {
    const prompt = answerPrompt(showing);
    return { ...(await labels(prompt)), prompt };
  },
});
