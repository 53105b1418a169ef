import { contextNeeded } from "../core/context-needed.ts";
import { at, getOrMake, sum, times } from "../core/lists.ts";
import { type Answer, MAX_LETTERS, type Model, type Prompt, type Reply, type Request } from "../core/model.ts";
import { seededRandom } from "../core/random.ts";
import { concatenate } from "../core/token-ids.ts";
import { refuseManyLabels } from "../engines/servers/readable-labels.ts";
import type { TokenCounter } from "../engines/engine.ts";
import { TokenTrie } from "./token-trie.ts";

/** A `sure` model ends EoT at once and writes little. An `unsure` model takes every round and token allowed. */
export type Scenario = "sure" | "unsure";

const SHORT_REPLY = 32;
const FILLER = " a";
/** Roughly how many lists of classes the KV cache holds. */
const CACHED_LISTS = 4;

export interface DryRunSettings {
  reuse: boolean;
  isServed?: boolean;
}

export interface DryRunModel extends Model {
  /** Computed tokens that precede the question and are not its own: those needed for each draw of examples, and just once. */
  sharedTokens: () => { examples: number; once: number };
}

/** What comes before a question in a prompt. */
interface Prefix {
  computed: number;
  /** How many of `computed` are before the examples. */
  opening: number;
  questions: Set<string>;
}

/** A fake model that counts the tokens that the real model would compute. Its replies are never stored. */
export function createDryRunModel(
  { encoder, context }: TokenCounter,
  scenario: Scenario,
  { reuse, isServed, classifies }: DryRunSettings & { classifies?: boolean },
): DryRunModel {
  // Models prefix reuse. The engine computes within a few percent of the trie's size.
  let trie = new TokenTrie();
  const prefixes = new Map<string, Prefix>();
  const labelTokens = new Map<string, number>();
  const { length: startTokens } = encoder.encodePrompt({ kind: "plain", text: "" });
  const encode = (text: string): Int32Array => encoder.encodePrompt({ kind: "plain", text }).subarray(startTokens);

  function countPrefix(prompt: Prompt, ids: Int32Array, reused: number): void {
    const question = lastQuestion(prompt);
    const text = textOf(prompt);
    const key = classifies ? text.slice(0, text.length - question.length) : "";
    const prefix = getOrMake(prefixes, key, () => ({ computed: 0, opening: 0, questions: new Set<string>() }));
    const computed = Math.max(0, ids.length - encode(question).length - reused);
    const opening = classifies && computed > 0 ? encode(openingOf(prompt)).length : 0;
    prefix.computed += computed;
    prefix.opening += Math.min(computed, Math.max(0, opening - reused));
    prefix.questions.add(question);
  }

  function sharedTokens(): { examples: number; once: number } {
    // A list of classes is one row's own if no other row has it, as in EoT's later rounds.
    const shared = [...prefixes.values()].filter(({ questions }) => !classifies || questions.size > 1);
    // Many lists, such as DEBIAS's orders, do not stay in the cache from one draw to the next.
    const lists = shared.filter(({ opening }) => opening > 0);
    const once = lists.length > CACHED_LISTS ? 0 : sum(lists.map(({ opening }) => opening));
    return { examples: sum(shared.map(({ computed }) => computed)) - once, once };
  }

  /** Every token of a label but its last is computed, once for all the labels that start alike. */
  function tokensToRead(labels: readonly string[]): number {
    return getOrMake(labelTokens, labels.join(), () => {
      const starts = new TokenTrie();
      for (const label of labels) starts.add(encode(` ${label}`).slice(0, -1));
      return starts.tokens;
    });
  }

  function reply(request: Request): Reply {
    const refusal = isServed && refuseManyLabels(request);
    if (refusal) return refusal;
    const ids = encoder.encodePrompt(request.prompt);
    const lengths = request.kind === "continuations" ? request.continuations.map((text) => encode(text).length) : [];
    if (contextNeeded(request, ids.length, lengths) > context) return { kind: "too-long", message: "" };

    const reused = reuse ? Math.min(trie.add(ids), ids.length - 1) : 0;
    if (reuse) countPrefix(request.prompt, ids, reused);
    const random = seededRandom(JSON.stringify([request.kind === "generate" && request.seed, ids.length, sum(ids)]));
    const scores = (count: number): number[] => {
      const leader = random.below(count);
      return times(count, (index) => (scenario === "sure" && index !== leader ? -20 : -random.below(1000) / 1e6));
    };
    const costWith = (more: number): Pick<Answer, "promptTokens" | "work"> => {
      return { promptTokens: ids.length, work: { computedTokens: ids.length - reused + more, passes: 0, seconds: 0 } };
    };

    switch (request.kind) {
      case "labels":
        return {
          kind: "labels",
          logMasses: scores(request.labels.length),
          ...costWith(request.labels.length > MAX_LETTERS ? tokensToRead(request.labels) : 0),
        };
      case "continuations": {
        const found = scores(lengths.length).map((logProbability, i) => ({ logProbability, tokens: at(lengths, i) }));
        return { kind: "continuations", scores: found, ...costWith(sum(lengths) - lengths.length) };
      }
      case "generate": {
        const tokens = scenario === "sure" ? Math.min(SHORT_REPLY, request.maxTokens) : request.maxTokens;
        // The line parses as an open answer, and differs between samples.
        const opening = ` ${scenario === "sure" ? 0 : random.below(1000)}\n`;
        const room = Math.max(0, tokens - encode(opening).length);
        const text = opening + FILLER.repeat(room / (encode(FILLER.repeat(2)).length - encode(FILLER).length));
        // Only short replies are reused: long chains outgrow the cache, and are computed again to read their labels.
        if (scenario === "sure") trie.add(concatenate(ids, encode(text)));
        return { kind: "generate", text, tokens, ended: "stop-token", ids: [], ...costWith(tokens - 1) };
      }
    }
  }

  return {
    identity: "dry-run",
    context,
    sharedTokens,
    forget: () => void (trie = new TokenTrie()),
    render: (prompt) => encoder.render(prompt),
    // eslint-disable-next-line @typescript-eslint/require-await -- A model's replies are asynchronous.
    async *answer(requests) {
      for (const [index, request] of requests.entries()) yield [index, reply(request)];
    },
  };
}

function textOf(prompt: Prompt): string {
  return prompt.kind === "plain"
    ? prompt.text
    : prompt.messages.map(({ content }) => content).join("") + prompt.prefill;
}

/** The instruction, and a list of classes that follows it. */
function openingOf(prompt: Prompt): string {
  if (prompt.kind === "plain") return prompt.text.split("\n\n", 2).join("\n\n");
  return prompt.messages.find(({ role }) => role === "system")?.content ?? "";
}

function lastQuestion(prompt: Prompt): string {
  if (prompt.kind === "chat") return (prompt.messages.at(-1)?.content ?? "") + prompt.prefill;
  const start = prompt.text.lastIndexOf("\n\nQuestion: ");
  // With another template, the last blank line is the best guess.
  return prompt.text.slice(start >= 0 ? start : Math.max(0, prompt.text.lastIndexOf("\n\n")));
}
