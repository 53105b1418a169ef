import { contextNeeded } from "../core/context-needed.ts";
import { at, getOrMake, groupBy } from "../core/lists.ts";
import { type Answer, isAnswer, type Model, type Request } from "../core/model.ts";
import { sha256 } from "../io/hash.ts";
import { WriteBehind } from "./write-behind.ts";

export interface AnswerCache {
  getAnswers(keys: readonly string[]): Promise<(Answer | undefined)[]>;
  putAnswers(entries: readonly [key: string, reply: Answer][]): Promise<void>;
}

export function memoryCache(): AnswerCache {
  const replies = new Map<string, Answer>();
  return {
    getAnswers: (keys) => Promise.resolve(keys.map((key) => replies.get(key))),
    putAnswers(entries) {
      for (const [key, reply] of entries) replies.set(key, reply);
      return Promise.resolve();
    },
  };
}

/**
 * Makes a run without an answer cache resumable. Each reply is stored under its request's hash and occurrence number,
 * so repeated requests are still computed, and only a rerun of the same requests finds them.
 */
export function withJournal(model: Model, journal: AnswerCache, hash: Hasher): Model {
  const turns = new Map<string, number>();
  const keyOf = (hash: string): string => {
    const turn = turns.get(hash) ?? 0;
    turns.set(hash, turn + 1);
    return `${hash} ${turn}`;
  };
  return { identity: model.identity, context: model.context, ...withAnswerCache(model, journal, hash, keyOf) };
}

export function hashOf(identity: string, request: Request): Promise<string> {
  return sha256(JSON.stringify([identity, request]));
}

export type Hasher = (request: Request) => Promise<string>;

/** Memoised, so that hashing can start early: most requests are made while the GPU is busy with the previous wave. */
export function createHasher(identity: string): Hasher {
  const hashes = new WeakMap<Request, Promise<string>>();
  return (request) => getOrMake(hashes, request, () => hashOf(identity, request));
}

/** Sends the model only uncached requests, and duplicates only once. */
export function withAnswerCache(
  model: Pick<Model, "context" | "answer">,
  cache: AnswerCache,
  hash: Hasher,
  keyOf = (hash: string): string => hash,
): Pick<Model, "answer"> {
  return {
    async *answer(requests, signal) {
      const hashes = await Promise.all(requests.map(hash));
      const keys = hashes.map(keyOf);
      const distinct = [...groupBy(keys.keys(), (index) => at(keys, index))];
      const stored = await cache.getAnswers(distinct.map(([key]) => key));
      const missing: { key: string; indices: number[]; request: Request }[] = [];
      for (const [position, [key, indices]] of distinct.entries()) {
        const [request, reply] = [at(requests, at(indices, 0)), stored[position]];
        if (reply && isIntact(request, reply) && fits(request, reply, model.context))
          for (const index of indices) yield [index, reply];
        else missing.push({ key, indices, request });
      }

      const fresh = missing.map(({ request }) => request);
      const writes = new WriteBehind<[string, Answer]>((entries) => cache.putAnswers(entries));
      try {
        for await (const [position, reply] of model.answer(fresh, signal)) {
          const { key, indices } = at(missing, position);
          if (isAnswer(reply) && !reply.unreliable) writes.add([key, reply]);
          for (const index of indices) yield [index, reply];
        }
      } finally {
        await writes.flush();
      }
    },
  };
}

/** A damaged reply counts as missing, so it is computed again and replaced. */
function isIntact(request: Request, answer: Answer): boolean {
  const { kind, promptTokens, work, logMasses, scores, text, tokens, ids } = answer as unknown as Record<
    string,
    unknown
  >;
  const isNumber = (value: unknown): boolean => typeof value === "number" && !Number.isNaN(value);
  const hasNumbers = (value: unknown, ...keys: string[]): boolean =>
    keys.every((key) => isNumber(Reflect.get(Object(value) as object, key)));
  const isList = (value: unknown, { length }: unknown[], isEntry: (entry: unknown) => boolean): boolean =>
    Array.isArray(value) && value.length === length && value.every(isEntry);
  if (kind !== request.kind || !isNumber(promptTokens) || !hasNumbers(work, "computedTokens", "passes", "seconds"))
    return false;
  if (request.kind === "labels") return isList(logMasses, request.labels, isNumber);
  if (request.kind === "generate") return typeof text === "string" && isNumber(tokens) && Array.isArray(ids);
  return isList(scores, request.continuations, (score) => hasNumbers(score, "logProbability", "tokens"));
}

/** A reply may have been stored by a run with a longer context. */
function fits(request: Request, answer: Answer, context: number): boolean {
  const continuations = answer.kind === "continuations" ? answer.scores.map(({ tokens }) => tokens) : [];
  return contextNeeded(request, answer.promptTokens, continuations) <= context;
}
