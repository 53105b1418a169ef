import { type BatchBackend, PAGE_SIZE, type Piece } from "./backend.ts";
import { tokensWorthKeeping } from "./kv-cache-size.ts";
import type { Walk } from "./scheduler.ts";
import { type Branch, type Match, type Page, pagesFor, PageTree, pathTo } from "./kv-page-tree.ts";

/** A sequence that the scheduler has taken and not yet finished. */
export interface Walker {
  readonly walk: Walk;
  /** The sequence's ids, followed by any generated tokens. */
  ids: Int32Array;
  /** Null until the sequence is first planned into a pass. */
  branch: Branch | null;
}

export interface PlannedPiece<Each extends Walker> extends Piece {
  walker: Each;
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
  plan<Each extends Walker>(walkers: readonly Each[], size: number): PlannedPiece<Each>[] {
    const { maxBatch, pages } = this.#backend;
    const room = { tokens: size, reads: maxBatch, pages };
    const pieces: PlannedPiece<Each>[] = [];
    let mayStart = true;
    let wanted: Set<Page> | undefined;
    const findWanted = (): Set<Page> => (wanted ??= this.#wantedBy(walkers));

    for (const walker of walkers) {
      if (room.tokens === 0 || room.reads === 0 || pieces.length === maxBatch) break;
      if (pagesFor(walker.ids.length) > room.pages) break;
      if (!walker.branch && mayStart) {
        const match = this.#match(walker);
        if (!this.tree.isComputed(match)) continue;
        walker.branch = this.tree.hold(match, walker.walk.most, this.#limit(walker.walk), findWanted);
        mayStart = walker.branch !== null;
      }
      const { branch, ids, walk } = walker;
      if (!branch) continue;

      const unread = Math.max(branch.length, walk.readFrom - 1);
      const end = Math.min(ids.length, branch.length + room.tokens, unread + room.reads);
      const piece = { sequence: branch.id, ids: ids.subarray(branch.length, end), reads: Math.max(0, end - unread) };
      this.tree.append(branch, piece.ids);
      pieces.push({ ...piece, walker, branch });
      room.tokens -= piece.ids.length;
      room.reads -= piece.reads;
      room.pages -= branch.pages.length;
    }
    return pieces;
  }

  /** Logits are not cached, so the token before the first read is always computed. */
  #match({ ids, walk }: Walker): Match {
    return this.tree.match(ids.subarray(0, walk.readFrom - 1));
  }

  #wantedBy(walkers: readonly Walker[]): Set<Page> {
    const wanted = new Set<Page>();
    for (const last of new Set(walkers.filter(({ branch }) => !branch).map((walker) => this.#match(walker).page)))
      for (const page of pathTo(last)) wanted.add(page);
    return wanted;
  }

  #limit({ most }: Walk): number {
    this.#longest = Math.max(this.#longest, most);
    return Math.min(this.#backend.pages, Math.floor(tokensWorthKeeping(this.#longest) / PAGE_SIZE));
  }
}
