// Runs experiments of the study on made-up questions and a made-up model.
import { seededRandom } from "../../src/core/random.ts";
import { computePin } from "../../src/datasets/parsed-dataset.ts";
import { evaluate } from "../../src/session/evaluate.ts";
import { fakeModel, questions, textOf } from "./runs.ts";

/** It favours the right option a little, so that it does worse the more options it is shown. */
function noisyModel() {
  return fakeModel({
    weigh: (text, position, prompt) =>
      (text.startsWith("right") ? 1.45 : 1) + seededRandom(position + textOf(prompt).slice(-300)).fraction(),
  });
}

/** The run file that `winnow run` would write for an experiment file's contents. */
export async function standInRun({ models, datasets, ...settings }, model = noisyModel()) {
  const [scored, demos] = [questions(settings.limit + 40, { options: 5 }), questions(60, { prefix: "t", options: 5 })];
  const run = await evaluate({ ...settings, model, questions: scored, demos, cache: null });
  const source = datasets[0].source ?? datasets[0];
  Object.assign(run.experiment.datasets[0], { name: source, source, pin: await computePin(scored) });
  run.experiment.models = [{ name: models[0], pin: await computePin(demos) }];
  for (const arm of run.arms) Object.assign(arm, { model: models[0], dataset: source });
  for (const question of run.questions) question.dataset = source;
  return run;
}
