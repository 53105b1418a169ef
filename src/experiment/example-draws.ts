import type { Question } from "../core/question.ts";

/**
 * For each question of a sample, the number of the draw of examples that it is shown. A draw serves one subject, since
 * prompts of two subjects share no prefix. A longer sample starts with the same numbers. Questions for which `onlySetOf`
 * gives the same value have no other examples to draw, and so share one draw.
 */
export function assignDraws(
  sample: readonly Question[],
  questionsPerDraw: number | null,
  exhaustedSourceOf: (subject: string | null) => object | null,
): number[] {
  if (questionsPerDraw === null) return sample.map(() => 0);
  const latest = new Map<object | string | null, { draw: number; questions: number }>();
  let draws = 0;
  return sample.map(({ subject }) => {
    const only = exhaustedSourceOf(subject);
    let open = latest.get(only ?? subject);
    if (!open || (!only && open.questions === questionsPerDraw))
      latest.set(only ?? subject, (open = { draw: draws++, questions: 0 }));
    open.questions++;
    return open.draw;
  });
}
