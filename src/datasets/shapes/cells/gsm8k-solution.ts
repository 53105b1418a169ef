// Parses GSM8K's answers: the reasoning, with calculator notes in it, then "#### " and the result.

export function finalAnswer(solution: string): string | null {
  return /(?:^|\n)#### (.+)$/.exec(solution)?.[1] ?? null;
}

export function solutionSteps(solution: string): string {
  return solution.replace(/(^|\n)#### .+$/, "").replace(/<<[^<>\n]*>>/g, "");
}
