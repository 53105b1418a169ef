// The two prompts of a chain of thought, as in the EoT paper's Figure 6.
import type { GenerateRequest, Prompt } from "../../core/model.ts";
import { buildPrompt, ONLY_OPTIONS, type PromptParts, stopsFor } from "./build-prompt.ts";

const STEP_BY_STEP = "You should reason in a step-by-step manner as to get the right answer.";
const OPENING = "Let's think step by step:";
export const ANSWER_CUE = "Given all of the above, the answer of the question is:";

/** Room for the cue and the line break before it. No token is shorter than one of these characters. */
export const CUE_RESERVE = ANSWER_CUE.length + 1;

/** Ends where the chain begins. */
export function chainPrompt(parts: PromptParts): Prompt {
  return stepByStep(parts, OPENING);
}

/** All of a request for a chain but its length and sampling. */
export function chainRequest(parts: PromptParts): Pick<GenerateRequest, "prompt" | "stop" | "reserve"> {
  // A model that has seen worked examples writes the cue itself.
  return { prompt: chainPrompt(parts), stop: [ANSWER_CUE, ...stopsFor(parts.layout)], reserve: CUE_RESERVE };
}

/** Ends where the label follows the chain. */
export function afterChainPrompt(parts: PromptParts, chain: string): Prompt {
  return stepByStep(parts, withCue(OPENING + chain));
}

/** Ends where a label comes next: at once, or after the reasoning that the showing brings with it. */
export function answerPrompt(parts: PromptParts): Prompt {
  return buildPrompt(parts, parts.reasoning === undefined ? {} : { begun: withCue(parts.reasoning) });
}

/** Fills in a method's own instruction: `{format}` is the usual one's closing sentence, if it has that, and `{task}` the rest. */
export function fillInstruction(template: string, usual: string): string {
  const closes = usual.trimEnd().endsWith(ONLY_OPTIONS);
  const parts = {
    task: usual
      .trimEnd()
      .slice(0, closes ? -ONLY_OPTIONS.length : undefined)
      .trimEnd(),
    format: closes ? ONLY_OPTIONS : "",
  };
  return template.replace(/\{(task|format)\}/g, (_, name: keyof typeof parts) => parts[name]).trim();
}

function stepByStep(parts: PromptParts, begun: string): Prompt {
  const own = parts.instruction.trimEnd();
  const instruction = own.endsWith(ONLY_OPTIONS)
    ? own.slice(0, -ONLY_OPTIONS.length) + STEP_BY_STEP
    : `${own} ${STEP_BY_STEP}`;
  return buildPrompt({ ...parts, instruction }, { begun, work: (rationale) => withCue(`${OPENING} ${rationale}`) });
}

function withCue(reasoning: string): string {
  const written = reasoning.trimEnd();
  return written === "" ? ANSWER_CUE : `${written}\n${ANSWER_CUE}`;
}
