import { at } from "../../../core/lists.ts";
import type { ContinuationScore } from "../../../core/model.ts";
import { logSumExp } from "../../../core/probability.ts";
import { commonPrefixLength, concatenate, inTrieOrder } from "../../../core/token-ids.ts";
import type { TokenSequence } from "./scheduler.ts";

/** Sequences that sum each continuation's log-probabilities into `scores`. A shared prefix is read only once. */
export function createScoringSequences(
  context: Int32Array,
  continuations: readonly Int32Array[],
): { sequences: TokenSequence[]; scores: ContinuationScore[] } {
  const scores = continuations.map((ids) => ({ logProbability: 0, tokens: ids.length }));
  // A continuation's last token is scored, but never computed.
  const all = continuations.filter(({ length }) => length > 0).map((ids) => ({ ids: ids.subarray(0, -1) }));
  // A path that is a prefix of another needs no sequence: the longer path's logits cover it.
  const paths = inTrieOrder(all, new Int32Array()).filter(({ ids }, index, sorted) => {
    const following = sorted[index + 1];
    return !following || commonPrefixLength(ids, following.ids) < ids.length;
  });

  const sequences = paths.map(({ ids: path }, index): TokenSequence => {
    const readAlready = index === 0 ? 0 : 1 + commonPrefixLength(path, at(paths, index - 1).ids);
    return {
      ids: concatenate(context, path),
      readFrom: context.length + readAlready,
      maxLength: context.length + path.length,
      read(logits, length) {
        const position = length - context.length;
        const logTotal = logSumExp(logits);
        for (const [which, ids] of continuations.entries()) {
          if (position < ids.length && commonPrefixLength(ids, path) >= position)
            at(scores, which).logProbability += at(logits, at(ids, position)) - logTotal;
        }
      },
    };
  });
  return { sequences, scores };
}
