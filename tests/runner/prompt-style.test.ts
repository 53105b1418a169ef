import { expect, test } from "vitest";
import { fakeModel, planOf, questions, runOf, textOf } from "../support/runs.ts";

test("an arm's prompts and requests follow its own style", async () => {
  const plan = planOf({ methods: ["standard"], shots: 1 }, { scored: questions(1) });
  plan.arms[0].style = { labels: ["w", "x", "y", "z"], layout: "plain", instruction: "Choose." };
  const model = fakeModel();
  const run = await runOf(plan, model);
  const [[request]] = model.waves;
  expect(request.labels).toEqual(["w", "x", "y", "z"]);
  expect(textOf(request.prompt)).toMatch(/^Choose\.\n\n.*\nAnswer: [w-z]\n\n.*\nw\. right q0-0\n.*Answer:$/s);
  expect(run.arms[0]).toMatchObject({ accuracy: 1 });
  expect(run.arms[0]).not.toHaveProperty("style");
});
