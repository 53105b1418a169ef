import type { Question } from "../core/question.ts";

/**
 * Gives each question of a sample the number of its draw of examples. A draw covers one subject, since prompts of
 * different subjects share no prefix. Extending the sample keeps the earlier numbers. Subjects with the same
 * `exhaustedSourceOf` have no other examples to draw, so they share one draw.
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
