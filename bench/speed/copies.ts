// Finding repeated questions and near copies, in a large set with a file of examples.
import { times } from "../../src/core/lists.ts";
import type { Question } from "../../src/core/question.ts";
import { nearCopyFinder, withoutRepeats } from "../../src/datasets/duplicates.ts";
import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import type { Table } from "../../src/results/report/table.ts";

const [SCORED, EXAMPLES] = [100_000, 10_000];

const STEMS: Record<string, (number: number) => string> = {
  "Each has its own stem": (number) =>
    `In case ${number}, ${"which of these follows from what was said before? ".repeat(3)}`,
  "All share one stem": () => "Which of these is true?",
};

export function copies(): Promise<Table[]> {
  const rows = Object.entries(STEMS).map(([name, stemOf]) => {
    const timed = (work: (questions: Question[], training: Question[]) => unknown): string => {
      const all = times(SCORED + EXAMPLES, (number): Question => {
        const options = times(4, (option) => `The outcome that is numbered ${number}, part ${option}.`);
        return { id: String(number), stem: stemOf(number), options, gold: number % 4, subject: null };
      });
      const began = performance.now();
      work(all.slice(0, SCORED), all.slice(SCORED));
      return ((performance.now() - began) / 1000).toFixed(2);
    };
    return [
      name,
      timed((questions, training) => training.filter(nearCopyFinder([...questions, ...training])(questions))),
      timed(withoutRepeats),
      timed((questions, training) =>
        makePlan(
          parseExperiment({ datasets: ["set"] }),
          [{ name: "set", questions, training, shuffle: null }],
          resolveMethod,
        ),
      ),
    ];
  });
  const columns = ["Questions", "Near copies", "Repeats", "The whole plan"];
  return Promise.resolve([{ title: "Seconds for 100,000 questions and 10,000 examples", columns, rows }]);
}
