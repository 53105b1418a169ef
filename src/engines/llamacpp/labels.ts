// Reads labels' exact probabilities from llama.cpp, which gives neither logits nor its tokenizer.
import { at, groupBy, sum } from "../../core/lists.ts";
import { finiteLog, logSumExp } from "../../core/probability.ts";
import { chooseSpellings, spelledLabels } from "../label-spellings.ts";
import { ANY_TEXT, type Completion, type CompletionRequest } from "./backends/backend.ts";

/** Sends a request about the prompt, with any `added` text after it. */
export type Ask = (request: Omit<CompletionRequest, "prompt" | "cache_prompt">, added?: string) => Promise<Completion>;

export interface Spellings {
  /** For each label, the tokens of each of its spellings. */
  byLabel: number[][][];
  /** Each spelling's text, by its tokens. */
  texts: Map<string, string>;
}

/** If these include every label, no second request is needed. wllama can list only one. */
const LISTED_TOKENS = 1000;
/** Far more than the range of a model's logits. */
const BIAS = 100;
/** The picked token is the reference for the others. It must be a whole character, or llama.cpp reports nothing. */
const PICK_A_LETTER: [string, number] = ["A", BIAS];

/**
 * Asks for the likeliest next tokens, and has llama.cpp tokenise the labels after `ending`, the end of the prompt:
 * it reports the tokens of each text that is given a bias. Each text's bias is minus its place in the list.
 */
export async function findSpellings(
  ask: Ask,
  ending: string,
  labels: readonly string[],
): Promise<[Spellings, Completion]> {
  const texts = ["", ...spelledLabels(labels, ending)];
  const biases = texts.map((text, index): [string, number] => [ending + text, -1 - index]);
  const reply = await askForList(ask, [], biases);
  const byBias = groupBy(reply.generation_settings.logit_bias, ({ bias }) => bias);
  const tokensOf = (text: string): number[] => byBias.get(-1 - texts.indexOf(text))?.map(({ token }) => token) ?? [];
  const before = tokensOf("");
  const added = (ids: number[]): number[] => (startsWith(ids, before) ? ids.slice(before.length) : []);
  const byLabel = chooseSpellings(labels, ending, (spelled) => added(tokensOf(spelled)));
  return [{ byLabel, texts: new Map(texts.slice(1).map((text) => [String(added(tokensOf(text))), text])) }, reply];
}

/** As `LabelsAnswer.logMasses` defines them. `listed` is a reply that has the prompt's likeliest next tokens. */
export async function readLogMasses(ask: Ask, { byLabel, texts }: Spellings, listed?: Completion): Promise<number[]> {
  const paths = byLabel.flat();
  const logMasses = new Map<string, number>();
  const followersOf = (path: number[]): number[] => [
    ...new Set(paths.flatMap((ids) => (startsWith(ids, path) ? (ids[path.length] ?? []) : []))),
  ];
  async function visit(path: number[], logProbability: number, list?: Completion): Promise<void> {
    const following = followersOf(path);
    // A whole label, such as the 1 of 12, is added as text: llama.cpp then computes only the tokens that it has not cached.
    const text = path.length > 0 ? texts.get(String(path)) : undefined;
    const [askHere, forced]: [Ask, number[]] = text ? [(request) => ask(request, text), []] : [ask, path];
    const next = following.length === 0 ? [] : await readNext(askHere, forced, following, list);
    logMasses.set(String(path), logProbability + finiteLog(1 - sum(next.map(Math.exp))));
    for (const [index, id] of following.entries()) await visit([...path, id], logProbability + at(next, index));
  }

  const first = followersOf([]);
  if (first.length === 1 && paths.every(({ length }) => length > 1)) {
    // Every label starts with the same token, a space. One request gives its probability, and the list after it.
    const list = await askForList(ask, first);
    await visit(first, at(list.completion_probabilities, 0).logprob ?? NaN, list);
  } else {
    await visit([], 0, listed);
  }
  return byLabel.map((own) => logSumExp(own.map((path) => logMasses.get(String(path)) ?? NaN)));
}

/**
 * The log-probability of each of `ids` after the prompt and `path`. Unless the list has them all, a second request gives
 * their ratios to the token that the first one picked.
 */
async function readNext(ask: Ask, path: number[], ids: number[], listed?: Completion): Promise<number[]> {
  const picked = at((listed ?? (await askForList(ask, path))).completion_probabilities, path.length);
  const found = ids.flatMap((id) => picked.top_logprobs.find((token) => token.id === id)?.logprob ?? []);
  if (found.length === ids.length) return found;

  const shares = await compareTokens(ask, path, [...new Set([picked.id, ...ids])]);
  const logShare = (id: number): number => finiteLog(shares.get(id) ?? 0);
  return ids.map((id) => logShare(id) - logShare(picked.id) + (picked.logprob ?? NaN));
}

/** These tokens' probabilities, by id, if no other could come next. An equal bias lifts them above all others. */
export async function compareTokens(
  ask: Ask,
  path: number[],
  tokens: readonly (number | string)[],
): Promise<Map<number, number>> {
  const { completion_probabilities } = await ask({
    ...after(path),
    logit_bias: tokens.map((token) => [token, BIAS]),
    samplers: ["top_k"],
    top_k: tokens.length,
    n_probs: tokens.length,
    post_sampling_probs: true,
  });
  return new Map(at(completion_probabilities, path.length).top_probs.map(({ id, prob }) => [id, prob]));
}

/** A bias does not change the list, which has the model's own probabilities. */
function askForList(ask: Ask, path: number[], biases: [string, number][] = []): Promise<Completion> {
  const logit_bias = [PICK_A_LETTER, ...biases];
  return ask({ ...after(path), n_probs: LISTED_TOKENS, samplers: ["top_k"], top_k: 1, logit_bias });
}

/** Has the model write exactly these tokens, and one more. As text in the prompt, they could be tokenised otherwise. */
function after(path: number[]): Pick<CompletionRequest, "n_predict" | "grammar"> {
  const forced = path.map((id) => `<[${id}]>`).join(" ");
  return { n_predict: path.length + 1, ...(forced && { grammar: `root ::= ${forced} ${ANY_TEXT}` }) };
}

function startsWith(ids: readonly number[], start: readonly number[]): boolean {
  return start.every((id, index) => ids[index] === id);
}
