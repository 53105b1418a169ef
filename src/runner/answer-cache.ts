import { at, groupBy, range } from "../core/lists.ts";
import { type Answer, isAnswer, type Model, type Request } from "../core/model.ts";
import { contextNeeded } from "../core/context-needed.ts";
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
  return (request) => {
    const hash = hashes.get(request) ?? hashOf(identity, request);
    hashes.set(request, hash);
    return hash;
  };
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
      const distinct = [...groupBy(range(keys.length), (index) => at(keys, index))];
      const asked = distinct.map(([, indices]) => at(requests, at(indices, 0)));
      const found = await cache.getAnswers(distinct.map(([key]) => key));
      const stored = found.map((reply, position) =>
        reply && fits(at(asked, position), reply, model.context) ? reply : undefined,
      );

      for (const [position, reply] of stored.entries()) {
        if (reply) for (const index of at(distinct, position)[1]) yield [index, reply];
      }

      const missing = distinct.filter((_, position) => !stored[position]);
      const fresh = asked.filter((_, position) => !stored[position]);
      const writes = new WriteBehind<[string, Answer]>((entries) => cache.putAnswers(entries));
      try {
        for await (const [position, reply] of model.answer(fresh, signal)) {
          const [key, indices] = at(missing, position);
          if (isAnswer(reply) && !reply.unreliable) writes.add([key, reply]);
          for (const index of indices) yield [index, reply];
        }
      } finally {
        await writes.flush();
      }
    },
  };
}

/** A reply may have been stored by a run with a longer context. */
function fits(request: Request, answer: Answer, context: number): boolean {
  const continuations = answer.kind === "continuations" ? answer.scores.map(({ tokens }) => tokens) : [];
  return contextNeeded(request, answer.promptTokens, continuations) <= context;
}
