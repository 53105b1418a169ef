import { at, getOrMake } from "../../core/lists.ts";
import { seeds } from "../../core/random.ts";
import { createOptionPool } from "../../datasets/resize-options.ts";
import { ExampleSet } from "../../experiment/example-set.ts";
import type { ShownExamples } from "../../results/run-record.ts";
import type { ExamplesFor } from "../../runner/item-run.ts";
import type { Recorded } from "./setup.ts";

/** The examples as the run showed them. For a number of options that it never showed, the same questions are resized. */
export function recordedExamples({ draws, examples }: Recorded, seed: number): ExamplesFor {
  const bySubject = new Map(draws.map(({ subject, sets }) => [subject, sets]));
  const questions = new Map(examples.map((question) => [question.id, question]));
  const pool = createOptionPool(examples, []);
  const resizable = new Map<ShownExamples[], ExampleSet>();

  function toExampleSet({ examples: shown, first = false }: ShownExamples): ExampleSet {
    const whole = shown.flatMap(({ id, rationale }) => {
      const question = questions.get(id);
      return question ? [{ question, rationale }] : [];
    });
    const withSubjects = shown.some(({ subject }) => subject !== undefined);
    return new ExampleSet(whole, "demos", pool, seeds(seed, 0), { keepsOrder: first, withSubjects });
  }

  return ({ subject }, count) => {
    const sets = bySubject.get(subject) ?? draws[0]?.sets;
    if (!sets) return [];
    const shown = sets.find(({ optionCount }) => optionCount === count);
    return shown?.examples ?? getOrMake(resizable, sets, () => toExampleSet(at(sets, 0))).resizeTo(count);
  };
}
