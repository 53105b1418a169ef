// From a server's completion to what a Model answers.
import type { Generated, GenerateRequest, LabelsAnswer } from "../../core/model.ts";
import { logSumExp } from "../../core/probability.ts";
import { CHARACTERS_PER_TOKEN } from "../approximate-tokenizer.ts";
import type { Completion } from "./completion.ts";

/** OpenAI and vLLM write this for a probability that they do not give. */
const NOT_GIVEN = -9999;
/** Some servers list a token as its vocabulary spells it. */
const SPACES = ["", " ", "▁", "Ġ"];

export function readLabels(
  top: Completion["top"],
  labels: readonly string[],
): Pick<LabelsAnswer, "logMasses" | "unlisted"> {
  const known = top.flatMap(({ token, logprob }) =>
    logprob !== null && logprob > NOT_GIVEN ? { token, logprob } : [],
  );
  const bound = known.reduce((least, { logprob }) => Math.min(least, logprob), 0);
  const spellings = labels.map((label) =>
    known.filter(({ token }) => SPACES.some((space) => token === space + label)).map(({ logprob }) => logprob),
  );
  const unlisted = spellings.flatMap((found, position) => (found.length === 0 ? position : []));
  return {
    logMasses: spellings.map((found) => (found.length > 0 ? logSumExp(found) : bound)),
    ...(unlisted.length > 0 && { unlisted }),
  };
}

/** `repeated` is the prefill, if the server echoes it at the start of the reply. */
export function readGenerated(reply: Completion, { maxTokens, stop }: GenerateRequest, repeated: string): Generated {
  const whole = withoutStart(reply.text, repeated);
  // The server may ignore stop strings, or include one in the text.
  const end = Math.min(...stop.map((string) => whole.indexOf(string)).filter((index) => index >= 0));
  const text = whole.slice(0, end);
  const stopped = end < Infinity || stop.includes(reply.stopString ?? "");
  const ended = stopped ? "stop-string" : reply.finish === "length" ? "max-tokens" : "stop-token";
  const counted = reply.tokens.written ?? Math.ceil(whole.length / CHARACTERS_PER_TOKEN);
  // Some servers count the stop token and some do not. It took one of `maxTokens` either way.
  const tokens = ended === "max-tokens" ? maxTokens : Math.min(counted, stopped ? maxTokens : maxTokens - 1);
  return { text, tokens, ended, ids: [] };
}

/** Removes `start`, which a chat template may have trimmed. */
function withoutStart(text: string, start: string): string {
  const found = [start, start.trim()].find((form) => text.startsWith(form));
  return text.slice(found?.length ?? 0);
}
