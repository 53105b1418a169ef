import { range } from "../../../core/lists.ts";
import type { Generated, GenerateRequest } from "../../../core/model.ts";
import { seededRandom } from "../../../core/random.ts";
import type { Vocabulary } from "../tokenizer/vocabulary.ts";
import { sampleToken } from "./logits.ts";
import type { TokenSequence } from "./scheduler.ts";

/** A character has four bytes at most, and a token can be a single byte. */
const MOST_TOKENS_IN_A_CHARACTER = 4;

/** A sequence that generates text after a prompt. Call `result` once the sequence is done. */
export function createGeneratingSequence(
  prompt: Int32Array,
  { maxTokens, temperature, seed, stop }: GenerateRequest,
  vocabulary: Vocabulary,
): { sequence: TokenSequence; result: () => Generated } {
  const random = seededRandom(JSON.stringify(["sampling", seed]));
  const ids: number[] = [];
  let stopped: Pick<Generated, "text" | "ended"> | undefined;

  function next(logits: Float32Array): number | undefined {
    const id = sampleToken(logits, temperature, random);
    const isStop = vocabulary.stopIds.has(id);
    if (!isStop) ids.push(id);
    // Decoded together, because a character can span tokens.
    const text = vocabulary.decode(ids);
    const stops = stop.map((string) => text.indexOf(string)).filter((index) => index !== -1);
    if (isStop) stopped = { text, ended: "stop-token" };
    else if (stops.length > 0) stopped = { text: text.slice(0, Math.min(...stops)), ended: "stop-string" };
    return stopped || ids.length >= maxTokens ? undefined : id;
  }

  return {
    sequence: { ids: prompt, readFrom: prompt.length, maxLength: prompt.length + maxTokens - 1, next },
    result() {
      const { text, ended } = stopped ?? { text: wholeCharacters(ids, vocabulary), ended: "max-tokens" };
      return { text, tokens: ids.length, ended, ids };
    },
  };
}

/** Leaves out an unfinished last character. SentencePiece would also garble the bytes before it. */
function wholeCharacters(ids: readonly number[], vocabulary: Vocabulary): string {
  return range(Math.min(MOST_TOKENS_IN_A_CHARACTER, ids.length + 1))
    .map((dropped) => vocabulary.decode(ids.slice(0, ids.length - dropped)).replace(/\uFFFD+$/, ""))
    .reduce((longest, text) => (text.length > longest.length ? text : longest));
}
