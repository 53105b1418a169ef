// Estimates a run's cost by running its first questions with the real runner and tokenizer, and a fake model.
import { addCost, type Cost, type Item, noCost } from "../core/item.ts";
import { at, groupsOf, range, sum } from "../core/lists.ts";
import type { TokenCounter } from "../engines/engine.ts";
import type { Arm } from "../experiment/arms.ts";
import type { DatasetPlan, LoadedDataset } from "../experiment/dataset-plan.ts";
import { makePlan, type Plan } from "../experiment/plan.ts";
import { stopsEarly } from "../experiment/settings.ts";
import { memoryCache } from "../runner/answer-cache.ts";
import { runModel } from "../runner/runner.ts";
import { cohortsOf, FULL_SIZE } from "../runner/schedule.ts";
import { createDryRunModel, type DryRunSettings, type Scenario } from "./dry-run-model.ts";

/** A dry run makes about `calls` calls, on between `least` and `most` questions. */
const DRY_RUN = { calls: 800, least: 3, most: 40 };
/** Roughly how many subjects' examples the KV cache holds beside a cohort's questions. */
const CACHED_SUBJECTS = 10;

/** The range between the two scenarios. */
export type Bounds = [least: number, most: number];

export interface CostEstimate {
  calls: Bounds;
  /** With an empty answer cache. */
  computedTokens: Bounds;
  generates: boolean;
  /** Upper estimates of the run file's size: the items, and what recording their prompts adds. */
  fileBytes: { steps: number; prompts: number };
  /** Arms in which some of the dry run's questions did not fit the context. */
  tooLong: { arm: Arm; tried: number; tooLong: number }[];
  /** Arms whose labels the model cannot read, and why. */
  unreadable: { arm: Arm; reason: string }[];
  /** For each prompt, its first arm's first question, unless that does not fit. */
  firstPrompts: { name: string | undefined; text: string }[];
}

export async function estimateCost(
  fullPlan: Plan,
  loaded: readonly LoadedDataset[],
  model: string,
  counter: TokenCounter,
  reuse: boolean,
  isServed = false,
): Promise<CostEstimate> {
  const { experiment } = fullPlan;
  const totals = { sure: noCost(), unsure: noCost() };
  const tooLong: CostEstimate["tooLong"] = [];
  const unreadable: CostEstimate["unreadable"] = [];
  const fileBytes = { steps: 0, prompts: 0 };
  const firstTexts = new Map<string | undefined, string | undefined>();

  // Examples are computed for each subject and draw, and in a timed run again for each cohort. So they are where
  // subjects are mixed, if a cohort's examples push the last one's out of the cache.
  const countPrefixes = ({ sample, draws }: DatasetPlan): number => {
    const isMixed = stopsEarly(experiment) && new Set(sample.map(({ subject }) => subject)).size > CACHED_SUBJECTS;
    const all = range(sample.length);
    const parts = isMixed ? groupsOf(all, FULL_SIZE) : experiment.timed ? cohortsOf(sample) : [all];
    const prefixOf = (position: number): string => `${at(draws, position)} ${at(sample, position).subject}`;
    return sum(parts.map((positions) => new Set(positions.map(prefixOf)).size));
  };
  const arms = fullPlan.arms.filter(({ arm }) => arm.model === model && arm.repeat === 0);
  const optionCount = (index: number | null | undefined): number =>
    fullPlan.questions[index ?? -1]?.options.length ?? 0;
  const callsForOneEach = sum(arms.map(({ questions }) => Math.max(optionCount(questions[0]), 2)));
  const limit = Math.max(DRY_RUN.least, Math.min(DRY_RUN.most, Math.floor(DRY_RUN.calls / callsForOneEach)));

  for (const [index, dataset] of fullPlan.datasets.entries()) {
    const datasetArms = arms.filter((planned) => planned.dataset === dataset);
    if (datasetArms.every(({ size }) => size === 0)) continue;
    // Enough questions for every arm to have at least one.
    const sampleSize = Math.max(
      limit,
      ...datasetArms.map(({ questions }) => 1 + questions.findIndex((question) => question !== null)),
    );

    const reduced = {
      ...experiment,
      models: [{ name: model, pin: null }],
      datasets: [at(experiment.datasets, index)],
      repeats: 1,
      limit: Math.min(sampleSize, dataset.sample.length),
    };

    for (const scenario of ["sure", "unsure"] as const) {
      const plan = makePlan(reduced, [at(loaded, index)], fullPlan.resolveMethod);
      const { cost, items } = await dryRun(plan, counter, scenario, { reuse, isServed });
      const { sample } = at(plan.datasets, 0);
      const countFitting = (some: Plan["arms"]): number =>
        Math.max(1, sum(some.map((planned) => planned.studied.length)));
      const scaled = (part: Partial<Cost>, factor: number): Partial<Cost> => {
        const entries = Object.entries(part).map(([key, value]) => [key, value * factor * experiment.repeats] as const);
        return Object.fromEntries(entries);
      };
      addCost(totals[scenario], scaled(cost.preparing, countFitting(datasetArms) / countFitting(plan.arms)));
      addCost(totals[scenario], cost.once);
      addCost(totals[scenario], scaled(cost.questions, dataset.sample.length / sample.length));
      addCost(totals[scenario], scaled(cost.examples, countPrefixes(dataset) / countPrefixes(at(plan.datasets, 0))));
      if (scenario === "unsure") {
        const scale = (experiment.repeats * dataset.sample.length) / sample.length;
        const steps = jsonBytes(items, (key, value) => (key === "prompt" ? undefined : value));
        fileBytes.steps += scale * steps;
        fileBytes.prompts += scale * (jsonBytes(items) - steps);
        continue;
      }

      for (const [place, { arm }] of datasetArms.entries()) {
        if (!firstTexts.has(arm.prompt)) firstTexts.set(arm.prompt, items[place]?.[0]?.steps[0]?.prompt);
        const tried = at(items, place).filter(Boolean);
        const count = tried.filter(({ outcome }) => outcome === "too-long").length;
        const reason = tried.find(({ outcome }) => outcome === "too-many-options")?.error;
        if (reason !== undefined) unreadable.push({ arm, reason });
        if (count > 0) tooLong.push({ arm, tried: tried.length, tooLong: count });
      }
    }
  }

  const bounds = (key: "calls" | "computedTokens"): Bounds => {
    const ends = [totals.sure[key], totals.unsure[key]].map(Math.round);
    return [Math.min(...ends), Math.max(...ends)];
  };
  const generates = (totals.unsure.generatedTokens ?? 0) > 0;
  const [calls, computedTokens] = [bounds("calls"), bounds("computedTokens")];
  const firstPrompts = [...firstTexts].flatMap(([name, text]) => (text === undefined ? [] : { name, text }));
  return { calls, computedTokens, generates, fileBytes, tooLong, unreadable, firstPrompts };
}

function jsonBytes(items: readonly Item[][], replacer?: (key: string, value: unknown) => unknown): number {
  return sum(items.flat().map((item) => new TextEncoder().encode(JSON.stringify(item, replacer)).length));
}

/** The cost is split by what it grows with. `items` are by arm and position. */
async function dryRun(
  plan: Plan,
  counter: TokenCounter,
  scenario: Scenario,
  settings: DryRunSettings,
): Promise<{ cost: Record<"once" | "preparing" | "questions" | "examples", Partial<Cost>>; items: Item[][] }> {
  const classifies = plan.questions.some(({ classes }) => classes);
  const model = createDryRunModel(counter, scenario, { ...settings, classifies });
  const items = plan.arms.map((): Item[] => []);
  const cost = noCost();
  let before = { ...cost, ...model.sharedTokens() };
  const prepared = (): void => void (before = { ...cost, ...model.sharedTokens() });

  await runModel(plan, at(plan.arms, 0).arm.model, model, {
    cache: settings.reuse ? memoryCache() : null,
    withPrompts: true,
    answerIn: () => 0,
    cost,
    onItem({ arm, position, item }) {
      if (item.outcome !== "pending") at(items, arm)[position] = item;
    },
    onFitted: prepared,
    onWritten: prepared,
    afterCohort: () => undefined,
  });
  const shared = model.sharedTokens();
  const [examples, once] = [shared.examples - before.examples, shared.once - before.once];
  return {
    items,
    cost: {
      once: { computedTokens: once },
      preparing: { calls: before.calls, computedTokens: before.computedTokens },
      examples: { computedTokens: examples },
      questions: {
        calls: cost.calls - before.calls,
        computedTokens: cost.computedTokens - before.computedTokens - examples - once,
        generatedTokens: cost.generatedTokens ?? 0,
      },
    },
  };
}
