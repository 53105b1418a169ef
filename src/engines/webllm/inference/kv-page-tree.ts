// A CPU-side model of the GPU's paged KV cache, used to find cached prefixes and to choose what to evict.
// It must match the real cache page by page, because a full cache aborts the runtime.
import { at } from "../../../core/lists.ts";
import { type BatchBackend, PAGE_SIZE } from "./backend.ts";

/** The backend's sequence 0 stays empty, so that a prompt with nothing cached is a fork like any other. */
const EMPTY = 0;
/**
 * Few-shot examples are used hundreds of times and then never again. Without this cap on a page's use count, they would
 * stay cached long after their last use.
 */
const MAX_COUNTED_USES = 4;

export interface Page {
  readonly parent: Page | null;
  readonly ids: number[];
  readonly children: Set<Page>;
  readonly branches: Set<Branch>;
  /** How many acquired branches include this page. It can be evicted only at 0. */
  refCount: number;
  uses: number;
  /** The page with the lowest priority is evicted first. */
  priority: number;
}

/** A sequence in the backend's cache. */
export interface Branch {
  readonly id: number;
  readonly pages: Page[];
  length: number;
  /** How many tokens the GPU has computed. The rest belong to the pass that is being planned. */
  computed: number;
  /** The total pages reserved for the branch while it is acquired. Null once it is released. */
  reservedPages: number | null;
}

/** The longest cached prefix of some ids. `page` holds the prefix's last token. */
export interface Match {
  length: number;
  page: Page | null;
}

export const pagesFor = (tokens: number): number => Math.ceil(tokens / PAGE_SIZE);

/**
 * Tracks every page of the backend's KV cache. Forks share their prefixes' pages, so the pages form a tree. To make
 * room, leaves are evicted by LFU with dynamic ageing: the least used go first, and old uses count for less. As a
 * result, few-shot examples outlive question stems, and stems outlive options, without the tree knowing which is which.
 */
export class PageTree {
  readonly #backend: BatchBackend;
  readonly #roots = new Set<Page>();
  readonly #leaves = new Set<Page>();
  #lastId = EMPTY;
  #pages = 0;
  #acquiredPages = 0;
  /** Pages that acquired branches have reserved but not yet added. */
  #unfilledPages = 0;
  /** The highest priority evicted so far. New priorities start from it, so old ones fall behind. */
  #age = 0;

  constructor(backend: BatchBackend) {
    this.#backend = backend;
    this.clear();
  }

  clear(): void {
    this.#backend.clear();
    this.#roots.clear();
    this.#leaves.clear();
    this.#pages = this.#acquiredPages = this.#unfilledPages = this.#age = 0;
  }

  match(ids: Int32Array): Match {
    let best: Match = { length: 0, page: null };
    const open = [{ pages: this.#roots, start: 0 }];
    for (const { pages, start } of open) {
      for (const page of pages) {
        let count = 0;
        while (count < page.ids.length && page.ids[count] === ids[start + count]) count++;
        const length = start + count;
        // Forks make copies of a partly full page. Preferring the most used copy keeps that copy from eviction.
        if (count > 0 && (length > best.length || (length === best.length && page.uses > (best.page?.uses ?? 0))))
          best = { length, page };
        if (count === PAGE_SIZE) open.push({ pages: page.children, start: length });
      }
    }
    return best;
  }

  /** False while some of the matched tokens are only planned, and so cannot be forked from yet. */
  isComputed({ length, page }: Match): boolean {
    return !page || firstBranch(page.branches).computed >= length;
  }

  /**
   * Returns a branch that starts with the match and has pages reserved for `maxLength` tokens. A released branch that
   * ends exactly at the match is reused; otherwise a new branch is forked. Returns null if the acquired branches leave
   * too few of `limit` pages. Pages that are `wanted` are evicted last.
   */
  acquire(match: Match, maxLength: number, limit: number, wanted: () => ReadonlySet<Page>): Branch | null {
    const path = pathTo(match.page);
    const reusable = [...(match.page?.branches ?? [])].find(
      (user) => user.length === match.length && user.reservedPages === null,
    );
    const sharedPages = reusable ? path : path.slice(0, Math.floor(match.length / PAGE_SIZE));
    const growth = pagesFor(maxLength) - sharedPages.length;

    this.#changeRefCounts(path, 1);
    const fits = this.#acquiredPages + this.#unfilledPages + growth <= limit;
    let branch: Branch | null = null;
    if (fits) {
      for (const page of path) page.priority = this.#age + Math.min(++page.uses, MAX_COUNTED_USES);
      while (this.#pages + this.#unfilledPages + growth > limit) this.#evict(this.#leastUsed(wanted()));
      branch = reusable ?? this.#fork(match, sharedPages);
      branch.reservedPages = pagesFor(maxLength);
      this.#unfilledPages += branch.reservedPages - branch.pages.length;
      this.#changeRefCounts(branch.pages, 1);
    }
    this.#changeRefCounts(path, -1);
    return branch;
  }

  /** Records tokens that the next pass will add to an acquired branch. */
  append(branch: Branch, ids: Int32Array): void {
    for (const id of ids) {
      if (branch.length++ % PAGE_SIZE === 0) {
        this.#changeRefCounts([this.#addPage(branch, [])], 1);
        this.#unfilledPages--;
      }
      at(branch.pages, branch.pages.length - 1).ids.push(id);
    }
  }

  /** The branch's tokens stay cached until they are evicted. */
  release(branch: Branch): void {
    this.#unfilledPages -= (branch.reservedPages ?? 0) - branch.pages.length;
    branch.reservedPages = null;
    this.#changeRefCounts(branch.pages, -1);
  }

  #fork({ length, page }: Match, shared: Page[]): Branch {
    const branch: Branch = { id: ++this.#lastId, pages: [...shared], length, computed: length, reservedPages: null };
    this.#backend.fork(page ? firstBranch(page.branches).id : EMPTY, branch.id, length);
    for (const full of shared) full.branches.add(branch);
    if (page && length % PAGE_SIZE > 0) this.#addPage(branch, page.ids.slice(0, length % PAGE_SIZE));
    return branch;
  }

  #addPage(branch: Branch, ids: number[]): Page {
    const parent = branch.pages.at(-1) ?? null;
    const branches = new Set([branch]);
    const page: Page = { parent, ids, children: new Set(), branches, refCount: 0, uses: 1, priority: this.#age + 1 };
    branch.pages.push(page);
    (parent?.children ?? this.#roots).add(page);
    if (parent) this.#leaves.delete(parent);
    this.#leaves.add(page);
    this.#pages++;
    return page;
  }

  #leastUsed(wanted: ReadonlySet<Page>): Page {
    const free = [...this.#leaves].filter(({ refCount }) => refCount === 0);
    const spare = free.filter((page) => !wanted.has(page));
    return (spare.length > 0 ? spare : free).reduce((least, page) => (page.priority < least.priority ? page : least));
  }

  #evict(page: Page): void {
    const { parent } = page;
    this.#age = Math.max(this.#age, page.priority);
    for (const branch of [...page.branches]) {
      if (parent?.branches.size === 1) {
        const length = (branch.pages.length - 1) * PAGE_SIZE;
        this.#backend.trim(branch.id, branch.length - length);
        branch.pages.pop();
        branch.length = branch.computed = length;
      } else {
        this.#backend.remove(branch.id);
        for (const { branches } of branch.pages) branches.delete(branch);
      }
    }
    (parent?.children ?? this.#roots).delete(page);
    this.#leaves.delete(page);
    if (parent?.children.size === 0) this.#leaves.add(parent);
    this.#pages--;
  }

  #changeRefCounts(pages: readonly Page[], change: 1 | -1): void {
    for (const page of pages) {
      this.#acquiredPages -= Math.sign(page.refCount);
      page.refCount += change;
      this.#acquiredPages += Math.sign(page.refCount);
    }
  }
}

/** The pages from the root to `last`. */
export function pathTo(last: Page | null): Page[] {
  const path: Page[] = [];
  for (let page = last; page; page = page.parent) path.push(page);
  return path.reverse();
}

function firstBranch(branches: ReadonlySet<Branch>): Branch {
  for (const branch of branches) return branch;
  throw new Error("A cached page belongs to no sequence.");
}
