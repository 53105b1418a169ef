import { CountingBackend } from "../../bench/counting/backend.ts";

const VOCABULARY = 352;

/** Logits are a function of the tokens held. `distort` changes them when those were computed in pieces. */
export function fakeBackend({ maxChunk = 256, canRewind = true, distort = (logit) => logit } = {}) {
  let held = [];
  let pieces = 0;
  const backend = {
    maxChunk,
    canRewind,
    passes: [],
    clear() {
      held = [];
      pieces = 0;
    },
    pop(count) {
      if (!canRewind || count > held.length) throw new Error("Cannot rewind.");
      held.length -= count;
    },
    async append(ids) {
      if (ids.length === 0 || ids.length > maxChunk) throw new Error(`A pass of ${ids.length} tokens.`);
      held.push(...ids);
      pieces++;
      backend.passes.push(ids.length);
    },
    async appendAndRead(ids) {
      await backend.append(ids);
      const logits = logitsAfter(held);
      return pieces > 1 ? logits.map(distort) : logits;
    },
  };
  return backend;
}

export function logitsAfter(ids) {
  const state = [...ids].reduce((hash, id) => (hash * 31 + id + 1) % 1_000_003, 0);
  return Float32Array.from({ length: VOCABULARY }, (_, id) => 3 * Math.sin(state + id * id));
}

/** Many sequences, within TVM's limits. `passes` has the lengths of each pass's pieces. */
export function fakeBatches({ maxChunk = 256, maxBatch = 8, pages = 1000 } = {}) {
  const counting = new CountingBackend({ maxChunk, maxBatch, pages }, logitsAfter);
  const passes = [];
  const methods = ["clear", "fork", "trim", "remove"].map((name) => [name, counting[name].bind(counting)]);
  const forward = (pieces) => (passes.push(pieces.map(({ ids }) => ids.length)), counting.forward(pieces));
  return { ...Object.fromEntries(methods), forward, maxChunk, maxBatch, pages, passes, counting };
}
