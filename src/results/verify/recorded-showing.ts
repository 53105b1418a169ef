import type { Showing } from "../../core/ask.ts";
import type { AskStep, GenerateStep, Step } from "../../core/item.ts";
import { at, sum } from "../../core/lists.ts";
import type { Answer, AnswerTo, GenerateRequest, LabelsAnswer, Request } from "../../core/model.ts";
import { finiteLog } from "../../core/probability.ts";

const ROUNDING = 1e-6;
const NO_COST = { promptTokens: 0, work: { computedTokens: 0, passes: 0, seconds: 0 } };

/** Answers one showing's requests from its recorded steps, in place of the model. */
export class RecordedShowing {
  readonly #steps: readonly Step[];
  readonly #start: number;
  readonly #showing: Showing;
  #generations = 0;
  #labelReads = 0;

  constructor(steps: readonly Step[], start: number, showing: Showing) {
    this.#steps = steps;
    this.#start = start;
    this.#showing = showing;
  }

  /** Where the next showing's steps start. A reply with no answer in it leaves no "ask" step. */
  get end(): number {
    // A showing that was too long left no step at all.
    if (!this.#isOfShowing(this.#steps[this.#start])) return this.#start;
    const index = this.#start + this.#generations;
    return this.#steps[index]?.kind === "ask" ? index + 1 : index;
  }

  readonly submit = <Asked extends Request>(request: Asked): Promise<AnswerTo<Asked>> =>
    new Promise((resolve) => resolve(this.#answer(request) as AnswerTo<Asked>));

  /** The option that the written reply was parsed as, or null. */
  get recordedAnswer(): number | null {
    return this.end > this.#start + this.#generations ? this.conclusion().probabilities.indexOf(1) : null;
  }

  conclusion(): AskStep {
    const index = this.#start + this.#generations;
    const step = this.#stepAt(index, "ask");
    this.#distributionAt(index);
    return step;
  }

  #answer(request: Request): Answer {
    switch (request.kind) {
      case "generate":
        return { kind: "generate", ...this.#generation(request), ids: [], ...NO_COST };
      case "labels":
        return { kind: "labels", ...this.#labels(), ...NO_COST };
      case "continuations": {
        const { shown, logProbabilities = [], optionTokens = [] } = this.conclusion();
        if (logProbabilities.length !== shown.length || optionTokens.length !== shown.length) {
          throw new Error(`step ${this.#start} should have a log-probability and a token count for each option`);
        }
        const scores = logProbabilities.map((logProbability, i) => ({ logProbability, tokens: at(optionTokens, i) }));
        return { kind: "continuations", scores, ...NO_COST };
      }
    }
  }

  #generation({ maxTokens }: GenerateRequest): Pick<GenerateStep, "text" | "tokens" | "ended"> {
    const index = this.#start + this.#generations++;
    const { text, tokens, ended } = this.#stepAt(index, "generate");
    const most = ended === "stop-token" ? maxTokens - 1 : maxTokens;
    if (tokens > most || (ended === "max-tokens" && tokens < most)) {
      throw new Error(`step ${index} cannot have ended by ${ended} after ${tokens} of ${maxTokens} tokens`);
    }
    return { text, tokens, ended };
  }

  /** The label probabilities after the next chain of thought, or without a chain, those of the "ask" step. */
  #labels(): Pick<LabelsAnswer, "logMasses" | "unlisted"> {
    const index = this.#start + this.#labelReads++;
    const step = this.#stepAt(index, this.#generations > 0 ? "generate" : "ask");
    const { shown, labelMass, missing = [], ceiling = 0 } = step;
    const logTotal = finiteLog(labelMass ?? 1);
    const unlisted = shown.flatMap((option, position) => (missing.includes(option) ? [position] : []));
    const logMasses = this.#distributionAt(index).map(
      (probability, position) => Math.log(unlisted.includes(position) ? ceiling : probability) + logTotal,
    );
    return { logMasses, unlisted };
  }

  #stepAt<Kind extends Step["kind"]>(index: number, kind: Kind): Extract<Step, { kind: Kind }> {
    const { options, round = 0 } = this.#showing;
    const step = this.#steps[index];
    if (!this.#isOfShowing(step)) {
      throw new Error(`step ${index} should show options ${options.join(", ")} in round ${round}`);
    }
    if (step.kind !== kind) throw new Error(`step ${index} should be of the kind "${kind}"`);
    return step as Extract<Step, { kind: Kind }>;
  }

  #isOfShowing(step: Step | undefined): step is Step {
    const { options, round = 0 } = this.#showing;
    return step?.round === round && step.shown.join() === options.join();
  }

  #distributionAt(index: number): number[] {
    const { shown, probabilities = [], missing } = at(this.#steps, index);
    const total = missing?.length === shown.length ? 0 : 1;
    if (probabilities.length !== shown.length || Math.abs(sum(probabilities) - total) > ROUNDING) {
      throw new Error(`step ${index} should have one probability for each option, with a sum of ${total}`);
    }
    return probabilities;
  }
}
