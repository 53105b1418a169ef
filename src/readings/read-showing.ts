import type { Showing } from "../core/ask.ts";
import type { AskStep, Flag, GenerateStep, Step } from "../core/item.ts";
import { at } from "../core/lists.ts";
import type { AnswerTo, Generated, Prompt, Request } from "../core/model.ts";
import type { Question } from "../core/question.ts";
import { checkSomeListed } from "../core/unlisted-labels.ts";
import { parseAnswer } from "./answer-parser.ts";
import { direct } from "./direct.ts";
import { labelProbabilities } from "./label-probabilities.ts";
import { MASK, type PromptParts, type PromptStyle, type ShownExample } from "./prompts/build-prompt.ts";
import { classificationParts } from "./prompts/classification.ts";
import { labelSeries, takeLabels } from "./prompts/labels.ts";
import { fillInstruction } from "./prompts/reasoning.ts";
import type { Reading, ReadingTools } from "./reading.ts";

/** What all the showings of one item share. */
export interface ItemContext {
  reading: Reading;
  settings: Record<string, unknown>;
  style: PromptStyle;
  question: Omit<Question, "gold">;
  seed: number;
  repeat: number;
  examplesFor: (optionCount: number) => readonly ShownExample[];
  /** Rejects with an `ItemError` where the model cannot take the request. */
  submit: <Asked extends Request>(request: Asked) => Promise<AnswerTo<Asked>>;
  flag: (flag: Flag) => void;
  /** Replaces the parser: a replay reads replies as the original run did, and a dry run's replies name no label. */
  answerIn?: ReadingTools["answerIn"];
  /** Set if prompts are to be recorded. */
  render?: (prompt: Prompt) => string;
}

/** One showing's steps in request order, whatever the order of the replies. Null until a step's reply arrives. */
export type StepSlots = (Step | null)[];

/** Gets probabilities for one showing. Appends any generation steps to `steps`, and then the returned step. */
export async function readShowing(context: ItemContext, showing: Showing, steps: StepSlots): Promise<AskStep> {
  const { render } = context;
  // A mask can only be seen where the options are listed.
  const reading: Reading = showing.masked && !context.reading.listsOptions ? direct : context.reading;
  const parts = promptPartsFor(context, showing);
  const tools = createReadingTools(context, showing, steps);
  const { scores, prompt, ...found } = await reading.read(parts, tools, context.settings);
  const step: AskStep = {
    kind: "ask",
    ...stepFieldsFor(showing),
    ...found,
    ...(scores && {
      logProbabilities: scores.map(({ logProbability }) => logProbability),
      optionTokens: scores.map(({ tokens }) => tokens),
    }),
    ...(render && prompt && { prompt: render(prompt) }),
  };
  steps.push(step);
  checkSomeListed(step.shown, step);
  return step;
}

function stepFieldsFor({ round = 0, options, masked = [] }: Showing): Pick<Step, "round" | "shown" | "masked"> {
  return { round, shown: [...options], ...(masked.length > 0 && { masked: [...masked] }) };
}

export function promptPartsFor(
  context: ItemContext,
  { options: shown, masked = [], instruction, reasoning, texts }: Showing,
): PromptParts {
  const { style } = context;
  const { stem, subject, classes } = context.question;
  const options = texts ?? context.question.options;
  const parts = {
    ...style,
    // An example may have fewer options than the question, and must have the same kind of label.
    labels: labelSeries(style.labels, shown.length),
    instruction: instruction === undefined ? style.instruction : fillInstruction(instruction, style.instruction),
    subject,
    question: { stem, options: shown.map((id) => (masked.includes(id) ? MASK : at(options, id))) },
    reasoning,
  };
  const examplesFor = (count: number): readonly ShownExample[] =>
    reasoning === undefined ? examplesBefore(context, count) : [];
  return classes ? classificationParts(parts, classes, examplesFor) : { ...parts, examples: examplesFor(shown.length) };
}

/** Where a method hides all of a question's options, each example hides its own, and answers with the right one's text. */
function examplesBefore({ question, examplesFor }: ItemContext, shown: number): readonly ShownExample[] {
  if (shown > 0 || question.options.length === 0) return examplesFor(shown);
  return examplesFor(1).map((example) => ({ ...example, options: [], gold: null, goldText: at(example.options, 0) }));
}

export function createReadingTools(context: ItemContext, showing: Showing, steps: StepSlots): ReadingTools {
  const { submit, flag, render, style } = context;
  const recorded = new Map<Generated | undefined, GenerateStep>();
  return {
    flag,
    answerIn: context.answerIn ?? ((reply, options) => parseAnswer(reply, options, style.labels)),

    async labels(prompt, after) {
      const answer = await submit({ kind: "labels", prompt, labels: takeLabels(style.labels, showing.options.length) });
      const found = labelProbabilities(answer, showing.options);
      if (found.missing) flag("missing-label");
      const generation = recorded.get(after);
      if (generation) Object.assign(generation, found);
      return found;
    },

    async continuations(prompt, continuations) {
      return (await submit({ kind: "continuations", prompt, continuations })).scores;
    },

    async generate(request, sample = 0) {
      const slot = steps.push(null) - 1;
      // The seed omits the method, and is constant when greedy, so that equal requests share one cached reply.
      const seed =
        request.temperature === 0 ? 0 : JSON.stringify([context.seed, context.repeat, context.question.id, sample]);
      const { text, tokens, ended, ids } = await submit({ kind: "generate", ...request, seed });
      const exact = render && { prompt: render(request.prompt), ids };
      const step: GenerateStep = { kind: "generate", ...stepFieldsFor(showing), text, tokens, ended, ...exact };
      const generated = { text, tokens, ended, ids };
      steps[slot] = step;
      recorded.set(generated, step);
      return generated;
    },
  };
}
