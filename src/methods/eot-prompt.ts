import { z } from "zod";
import { maxTokens } from "../core/sampling-settings.ts";
import { defineMethod } from "./method.ts";

/** EoT for models that give no probabilities: the model is told to do the excluding itself. */
export const eotPrompt = defineMethod({
  name: "eot-prompt",
  title: "EoT by prompt",
  summary: "Tells the model to strike out options one by one in a single reply.",
  settings: z.strictObject({ maxTokens }),
  needs: { only: { readings: ["direct", "text"], because: "it has the model write reasoning of its own" } },
  examples: "none",
  keepsOptions: true,

  async decide({ optionIds: options }, tools, { maxTokens }) {
    const instruction =
      `{task} There are ${options.length} options. Strike out the one that fits the question least. ` +
      "Do the same among those that are left, one step at a time, until a single option remains: that is the answer.";
    const reasoning = await tools.generate({ form: "reply", options, instruction, maxTokens });
    return { answer: tools.best(await tools.ask({ options, instruction, reasoning })) };
  },
});
