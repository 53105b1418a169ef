// Finds out what a server can do by trying it. Replies are inspected too, since servers silently ignore some fields.
import type { Prompt } from "../../core/model.ts";
import { type Completion, completion } from "../completions/completion.ts";
import { PREFILLS } from "../report-schema.ts";
import type { Abilities, Dialect } from "../report.ts";
import type { Failure } from "../servers/send-request.ts";
import type { Manner } from "./adapt-messages.ts";
import type { Client } from "./client.ts";
import { EndpointError, TOO_MANY_REQUESTS } from "./errors.ts";
import { type Asking, EXTRAS, requestFor } from "./request-bodies.ts";

/** Sizes of the top-token list to try. 100 covers 52 labels; OpenAI and vLLM allow 20 by default, some servers 5. */
const TOPS = [100, 20, 10, 5];
/** Fields that Winnow can omit. `max_tokens` is replaced by `max_completion_tokens`. */
const DISPENSABLE = ["max_tokens", "temperature", "top_p", "seed", "stop"];
/** A reasoning model may reject a lower token limit. */
const ROOM_TO_REPLY = 16;

const ASKED = "Repeat this sentence: The quick brown fox jumps over the lazy dog.";
const [BEGUN, NEXT] = ["The quick brown", " fox"];
const PLAIN: Prompt = { kind: "plain", text: ASKED };
const USUAL: Manner = { systemRole: true, prefill: null };

function chat(content = ASKED, prefill = ""): Extract<Prompt, { kind: "chat" }> {
  return { kind: "chat", messages: [{ role: "user", content }], prefill };
}

/** Sends a request, and returns the server's rejection instead of throwing it. */
type Try = (asking: Asking, manner?: Manner) => Promise<Completion | EndpointError>;

interface Spoken {
  dialect: Dialect;
  attempt: Try;
  first: Completion;
}

/** Throws an `EndpointError` if the server answers neither chat nor plain requests. `first` is its first reply. */
export async function probe(
  client: Client,
  model: string,
  signal?: AbortSignal,
): Promise<{ abilities: Abilities; first: Completion }> {
  const trying =
    (refuses: readonly string[], doubts = isRefusal): Try =>
    (asking, manner = USUAL) => {
      const request = requestFor(asking, { ...manner, model, refuses });
      return client.call({ ...request, reply: completion, doubts, signal }).catch((error: unknown) => {
        if (error instanceof EndpointError && doubts(error.failure)) return error;
        throw error;
      });
    };

  const chatting = await findDialect(trying, chat());
  if (chatting instanceof EndpointError && chatting.failure.status === null) throw chatting;
  const completing = await findDialect(trying, PLAIN);
  const [inChat, inPlain] = [unlessRefused(chatting), unlessRefused(completing)];
  const spoken = inChat ?? inPlain;
  if (!spoken) throw chatting as EndpointError;

  // Token counts are trusted only if a longer prompt counts more. Some servers omit cached tokens or invent counts.
  const longer: Prompt = inChat ? chat(`${ASKED} ${BEGUN}`) : { kind: "plain", text: `${ASKED} ${BEGUN}` };
  const lengthOfBegun = growth(
    spoken.first,
    unlessRefused(await spoken.attempt({ prompt: longer, maxTokens: ROOM_TO_REPLY })),
  );
  const countsTokens = lengthOfBegun > 0;
  const abilities = {
    chat: inChat?.dialect ?? null,
    plain: inPlain?.dialect ?? null,
    systemRole: inChat !== undefined && (await takesSystemRole(inChat, countsTokens)),
    ...((inChat && (await findPrefill(inChat, lengthOfBegun))) ?? { prefill: null, repeatsPrefill: false }),
    cloze: inPlain !== undefined && countsTokens && (await scoresPrompts(inPlain)),
    countsTokens,
  };
  return { abilities, first: spoken.first };
}

/** Drops the fields that the server rejects, one rejection after another, until it answers. */
async function findDialect(
  trying: (refuses: string[], doubts?: typeof isRefusal) => Try,
  prompt: Prompt,
): Promise<Spoken | EndpointError> {
  for (const refuses: string[] = []; ;) {
    const attempt = trying(refuses);
    const first = await trying(
      refuses,
      isAbsence,
    )({ prompt, maxTokens: ROOM_TO_REPLY, seed: 1, stop: ["\nQuestion:"] });
    if (!(first instanceof EndpointError)) {
      return { dialect: { refuses, ...(await findTop(attempt, prompt)) }, attempt, first };
    }
    const { status, reason } = first.failure;
    const sent = (names: string[]): string[] => names.filter((name) => !refuses.includes(name));
    const extras = sent(Object.keys(EXTRAS));
    const named = [...extras, ...sent(DISPENSABLE)].filter((name) => new RegExp(`\\b${name}\\b`).test(reason));
    const suspects = named.length > 0 ? named : extras;
    if ((status !== 400 && status !== 422) || suspects.length === 0) return first;
    refuses.push(...suspects);
  }
}

async function findTop(attempt: Try, prompt: Prompt): Promise<Pick<Dialect, "asked" | "listed">> {
  for (const asked of TOPS) {
    const reply = await attempt({ prompt, maxTokens: 1, top: asked });
    if (reply instanceof EndpointError) continue;
    // A list of only the chosen token cannot compare labels.
    if (reply.top.length > 1) return { asked, listed: reply.top.length };
  }
  return { asked: 0, listed: 0 };
}

/** Some templates reject a system message. Others drop it, and then two of different lengths count the same. */
async function takesSystemRole({ attempt }: Spoken, countsTokens: boolean): Promise<boolean> {
  const under = async (content: string): Promise<Completion | undefined> => {
    const prompt = chat();
    prompt.messages.unshift({ role: "system", content });
    return unlessRefused(await attempt({ prompt, maxTokens: ROOM_TO_REPLY }));
  };
  const brief = await under("Be brief.");
  return brief !== undefined && (!countsTokens || growth(brief, await under("Be brief, and be exact.")) > 0);
}

/**
 * A server that continues the prefill adds only the prefill's tokens to the prompt, whereas one that opens a new turn
 * adds the template's too. Without token counts, the evidence is that the model continues in mid-sentence.
 */
async function findPrefill(
  { attempt, first }: Spoken,
  lengthOfBegun: number,
): Promise<Pick<Abilities, "prefill" | "repeatsPrefill"> | undefined> {
  for (const prefill of PREFILLS) {
    // Too few tokens for the model to write the prefill's words itself.
    const reply = await attempt({ prompt: chat(ASKED, BEGUN), maxTokens: 2 }, { ...USUAL, prefill });
    if (reply instanceof EndpointError) continue;
    const repeatsPrefill = reply.text.startsWith(BEGUN);
    const added = growth(first, reply);
    const goesOn = reply.text.slice(repeatsPrefill ? BEGUN.length : 0).startsWith(NEXT);
    const isShown = goesOn && (!repeatsPrefill || reply.finish === "length");
    if (added > 0 && lengthOfBegun > 0 ? added <= lengthOfBegun : isShown) return { prefill, repeatsPrefill };
  }
  return undefined;
}

async function scoresPrompts({ attempt }: Spoken): Promise<boolean> {
  const reply = unlessRefused(await attempt({ prompt: PLAIN, maxTokens: 1, top: 1, echo: true }));
  return reply !== undefined && echoesPrompt(reply);
}

/** Only the first token has nothing before it, and so no probability. */
export function echoesPrompt({ logProbabilities, tokens: { prompt = 0, written = 0 } }: Completion): boolean {
  const whole = prompt > 1 && logProbabilities.length === prompt + written;
  return whole && !logProbabilities.slice(1, prompt).includes(null);
}

/** How many more tokens the second prompt had, or 0 if the server reports no counts. */
function growth(shorter: Completion, longer: Completion | undefined): number {
  return (longer?.tokens.prompt ?? NaN) - (shorter.tokens.prompt ?? NaN) || 0;
}

/**
 * Whether the failure may mean "not supported". Some servers use 500 for that. A bad key, rate limit or outage does
 * not.
 */
function isRefusal({ status }: Failure): boolean {
  return status !== null && status <= 501 && ![401, 408, TOO_MANY_REQUESTS].includes(status);
}

/** In a browser, CORS can make an unsupported operation look like no connection. */
export function isAbsence(failure: Failure): boolean {
  return failure.status === null || isRefusal(failure);
}

function unlessRefused<T>(result: T | EndpointError): T | undefined {
  return result instanceof EndpointError ? undefined : result;
}
