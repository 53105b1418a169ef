import { makePlan } from "../../src/experiment/plan.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { resolveMethod } from "../../src/methods/registry.ts";
import { RunAggregator } from "../../src/results/run-aggregator.ts";
import { toRunFile } from "../../src/results/run-file/run-file.ts";
import { runModel } from "../../src/runner/runner.ts";

/** The right option's text starts with "right". */
export function questions(count, { prefix = "q", options = 4, subject = () => null } = {}) {
  return Array.from({ length: count }, (_, index) => {
    const id = `${prefix}${index}`;
    const gold = index % options;
    const texts = Array.from(
      { length: options },
      (_, option) => `${option === gold ? "right" : "wrong"} ${id}-${option}`,
    );
    return { id, stem: `Stem of ${id}?`, options: texts, gold, subject: subject(index) };
  });
}

const WORKED = questions(30, { prefix: "t" }).map((question) => ({ ...question, rationale: "It is plain." }));

export function planOf(
  given = {},
  { scored = questions(20), training = WORKED, shuffle = null, skipReferring = null, resolve = resolveMethod } = {},
) {
  const experiment = parseExperiment({ datasets: ["set"], ...given });
  return makePlan(experiment, [{ name: "set", questions: scored, training, shuffle, skipReferring }], resolve);
}

export const textOf = (prompt) =>
  prompt.kind === "plain" ? prompt.text : prompt.messages.map(({ content }) => content).join("\n");

/** The options of a prompt's last question, as [label, text]. */
export function optionsIn(prompt) {
  const text = textOf(prompt);
  return [...text.slice(text.lastIndexOf("Options:")).matchAll(/^([A-Za-z]|\d+)\. (.*)$/gm)].map((line) =>
    line.slice(1),
  );
}

/**
 * Reads the options off the prompt, as a model would, and replies last request first. A token is a character.
 * `weigh` gives an option's weight, and `write` what it would write if nothing stopped it.
 */
export function fakeModel({
  weigh = (text) => (text.startsWith("right") ? 1.2 : 1),
  write = ({ prompt }) => ` It is ${(optionsIn(prompt).find(([, text]) => text.startsWith("right")) ?? "A")[0]}.`,
  context = Infinity,
  extra = {},
} = {}) {
  const logWeight = (text, position, prompt) => Math.log(weigh(text, position, prompt) / 100);
  const kinds = {
    labels: ({ prompt, labels }) => ({
      logMasses: labels.map((_, position) => logWeight(optionsIn(prompt)[position][1], position, prompt)),
    }),
    continuations: ({ prompt, continuations }) => ({
      scores: continuations.map((text, position) => ({
        logProbability: logWeight(text.trim(), position, prompt),
        tokens: text.length,
      })),
    }),
    generate(request) {
      const whole = write(request);
      const written = whole.slice(0, request.maxTokens);
      const stop = request.stop.find((string) => written.includes(string));
      const text = stop ? written.slice(0, written.indexOf(stop)) : written;
      const ended = stop ? "stop-string" : whole.length >= request.maxTokens ? "max-tokens" : "stop-token";
      const ids = (text + (stop ?? "")).split("").map((character) => character.charCodeAt(0));
      return { text, tokens: ids.length, ended, ids };
    },
  };
  const waves = [];
  return {
    identity: "fake",
    context,
    waves,
    checkLabels() {},
    render: textOf,
    async *answer(requests) {
      waves.push(requests);
      for (const [index, request] of [...requests.entries()].reverse()) {
        const { kind, prompt, maxTokens = 0, reserve = 0, continuations = [] } = request;
        const { length } = textOf(prompt);
        const needs = length + maxTokens + reserve + Math.max(0, ...continuations.map((text) => text.length - 1));
        const work = { computedTokens: length, passes: 1, seconds: 0.5 };
        const answer = { kind, ...kinds[kind](request), promptTokens: length, work, ...extra };
        yield [index, needs > context ? { kind: "too-long", message: "Too long for the fake." } : answer];
      }
    },
  };
}

export function memoryCache() {
  const entries = new Map();
  return {
    entries,
    getAnswers: async (keys) => keys.map((key) => entries.get(key)),
    putAnswers: async (added) => added.forEach(([key, reply]) => entries.set(key, reply)),
  };
}

export const ENVIRONMENT = { gpu: { software: false }, models: [] };

/** Runs a plan to its end or until it is stopped, and returns the run file. */
export async function runOf(plan, model = fakeModel(), options = {}) {
  const aggregator = new RunAggregator(plan, ENVIRONMENT, []);
  const placed = new Map();
  await runModel(plan, "practice", model, {
    cache: memoryCache(),
    withPrompts: false,
    ...aggregator.hooks((entry) => placed.set(`${entry.arm} ${entry.position}`, entry)),
    ...options,
  }).catch((error) => {
    if (!options.signal?.aborted) throw error;
  });
  const inOrder = [...placed.values()].sort((a, b) => a.position - b.position);
  return toRunFile(aggregator.record(options.signal?.aborted ? "stopped" : "finished"), plan.questions, inOrder);
}
