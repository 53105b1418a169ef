import { type BatchBackend, PAGE_SIZE, type Piece } from "./backend.ts";
import { maxCachedTokens } from "./kv-cache-size.ts";
import { type Branch, type Match, type Page, pagesFor, PageTree, pathTo } from "./kv-page-tree.ts";
import type { TokenSequence } from "./scheduler.ts";

/** A sequence that the scheduler has taken and not yet finished. */
export interface ActiveSequence {
  readonly sequence: TokenSequence;
  /** The sequence's ids, followed by any generated tokens. */
  ids: Int32Array;
  /** Null until the sequence is first planned into a pass. */
  branch: Branch | null;
}

export interface PlannedPiece<Each extends ActiveSequence> extends Piece {
  active: Each;
  branch: Branch;
}

/** Fills each pass with tokens that the active sequences need and the KV cache lacks. */
export class PassPlanner {
  readonly tree: PageTree;
  readonly #backend: BatchBackend;
  #longest = 0;

  constructor(backend: BatchBackend) {
    this.#backend = backend;
    this.tree = new PageTree(backend);
  }

  /**
   * Plans a pass of at most `size` tokens. Earlier sequences come first, which keeps few branches acquired. A sequence
   * whose prefix is being computed in this pass waits, and forks from that prefix in the next pass.
   */
  plan<Each extends ActiveSequence>(actives: readonly Each[], size: number): PlannedPiece<Each>[] {
    const { maxBatch, pages } = this.#backend;
    const room = { tokens: size, reads: maxBatch, pages };
    const pieces: PlannedPiece<Each>[] = [];
    let mayStart = true;
    let wanted: Set<Page> | undefined;
    const findWanted = (): Set<Page> => (wanted ??= this.#wantedBy(actives));

    for (const active of actives) {
      if (room.tokens === 0 || room.reads === 0 || pieces.length === maxBatch) break;
      if (pagesFor(active.ids.length) > room.pages) break;
      if (!active.branch && mayStart) {
        const match = this.#match(active);
        if (!this.tree.isComputed(match)) continue;
        active.branch = this.tree.acquire(match, active.sequence.maxLength, this.#limit(active.sequence), findWanted);
        mayStart = active.branch !== null;
      }
      const { branch, ids, sequence } = active;
      if (!branch) continue;

      const unread = Math.max(branch.length, sequence.readFrom - 1);
      const end = Math.min(ids.length, branch.length + room.tokens, unread + room.reads);
      const piece = { sequenceId: branch.id, ids: ids.subarray(branch.length, end), reads: Math.max(0, end - unread) };
      this.tree.append(branch, piece.ids);
      pieces.push({ ...piece, active, branch });
      room.tokens -= piece.ids.length;
      room.reads -= piece.reads;
      room.pages -= branch.pages.length;
    }
    return pieces;
  }

  /** Logits are not cached, so the token before the first read is always computed. */
  #match({ ids, sequence }: ActiveSequence): Match {
    return this.tree.match(ids.subarray(0, sequence.readFrom - 1));
  }

  #wantedBy(actives: readonly ActiveSequence[]): Set<Page> {
    const wanted = new Set<Page>();
    for (const last of new Set(actives.filter(({ branch }) => !branch).map((active) => this.#match(active).page)))
      for (const page of pathTo(last)) wanted.add(page);
    return wanted;
  }

  #limit({ maxLength }: TokenSequence): number {
    this.#longest = Math.max(this.#longest, maxLength);
    return Math.min(this.#backend.pages, Math.floor(maxCachedTokens(this.#longest) / PAGE_SIZE));
  }
}
