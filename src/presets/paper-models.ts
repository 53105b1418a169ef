// Tells which of the papers' models a run used, whatever its source and quantisation.
import type { ModelSpec } from "../experiment/schema.ts";

const PAPER_MODELS = [
  "Llama-2-7b",
  "Llama-2-7b-chat",
  "Llama-2-13b-chat",
  "Llama-2-70b",
  "Llama-2-70b-chat",
  "Llama-3-8B-Instruct",
  "Phi-3.5-mini-instruct",
  "Yi-1.5-9B-Chat",
  "Marco-o1",
] as const;
export type PaperModel = (typeof PAPER_MODELS)[number];

/** Hugging Face's path after a repository's name, a revision, a query, and the number of a second file of one name. */
const AFTER_NAME = /\/(?:resolve|tree|blob)\/[^/]+\/?$|@[\w./-]+|[?#].*/g;
/** Some publishers of GGUF files put the maker before the name. */
const MAKER = /^(?:meta-llama-)?(?:meta|microsoft|01-ai|aidc-ai)-/;
/** A word that starts the name of a format or quantisation, as "q4" does in Q4_K_M. */
const FORMAT = /^(?:hf|gguf|mlc|mlx|awq|gptq|bnb|i1|ud|imat|\d+bit|int\d|(?:bf|fp?)\d+|i?q\d+(?:f\d+)?)$/;
/** A word that goes on from one: the rest of Q4_K_M, WebLLM's "1k", and the number of a split file's part. */
const FORMAT_DETAIL = /^(?:[kslm]|xl|xx?s|nl|1k|of|\d+)$/;

/** Goes by the name. Any word beyond the model's own and its format's, as a fine-tune has, makes it another model. */
export function paperModelOf({ name, servedAs = name }: ModelSpec): PaperModel | undefined {
  const last = servedAs.replace(AFTER_NAME, "").split(/[/\\]/).findLast(Boolean) ?? "";
  const words = wordsOf(wordsOf(last).join("-").replace(MAKER, ""));
  const start = words.findIndex((word) => FORMAT.test(word));
  const [own, format] = start < 0 ? [words, []] : [words.slice(0, start), words.slice(start)];
  if (!format.every((word) => FORMAT.test(word) || FORMAT_DETAIL.test(word))) return undefined;
  return PAPER_MODELS.find((model) => wordsOf(model).join("") === own.join(""));
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
