import type { Request } from "./model.ts";

/** The smallest context that holds a request, given the token counts of its prompt and of any continuations. */
export function contextNeeded(request: Request, promptTokens: number, continuations: readonly number[] = []): number {
  if (request.kind === "generate") return promptTokens + request.maxTokens + request.reserve;
  // A continuation's last token is predicted but never fed in, so it takes no space.
  return promptTokens + Math.max(1, ...continuations) - 1;
}
