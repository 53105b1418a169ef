// The service worker's work: it keeps a whole release in a cache, and an older one for as long as a page of it is open.
import { WORKER_POLICY } from "./content-security-policy.ts";
import { HASHED_FOLDER, type Release, releaseName } from "./release.ts";

const PAGE = "index.html";
const HASH_HEADER = "Winnow-Integrity";
/** How long the host gets to send the page, before the kept one is shown. */
const PATIENCE_MS = 3000;

export class OfflineCache {
  readonly #release: Release;
  readonly #base: string;
  readonly #name: string;

  /** `base` is the site's folder, with a closing slash. */
  constructor(release: Release, base: string) {
    this.#release = release;
    this.#base = base;
    this.#name = releaseName(base, release.id);
  }

  /** Fetches what the release's cache lacks, one file at a time so as to leave the connection to the page. */
  async complete(): Promise<void> {
    const cache = await caches.open(this.#name);
    const kept = new Set((await cache.keys()).map(({ url }) => url));
    for (const [path, hash] of Object.entries(this.#release.files)) {
      const url = this.#base + path;
      if (kept.has(url)) continue;
      // The page has its release's id in it, which its hash does not cover.
      const copies = path === PAGE ? [] : await this.#copiesOf(url);
      const unchanged = copies.find(({ headers }) => headers.get(HASH_HEADER) === hash);
      await cache.put(url, unchanged ?? (await this.#download(path, hash)));
    }
  }

  /** Deletes the other releases, but for those that a page has open. */
  async prune(): Promise<void> {
    const { held = [] } = await navigator.locks.query();
    const needed = [this.#name, ...held.map(({ name }) => name)];
    for (const name of await this.#releases()) if (!needed.includes(name)) await caches.delete(name);
  }

  /** Null leaves the request to the browser: other hosts, other pages, and whatever else the host has. */
  respond(request: Request): Promise<Response> | null {
    if (request.method !== "GET" || !request.url.startsWith(this.#base)) return null;
    const path = request.url.slice(this.#base.length);
    const isPage = ["", PAGE].includes(path.replace(/[?#].*/, ""));
    if (request.mode === "navigate") return isPage ? this.#page(request) : null;
    if (path.startsWith(HASHED_FOLDER)) return this.#hashed(request);
    return Object.hasOwn(this.#release.files, path) ? this.#plain(request) : null;
  }

  /** The host is asked first, so a reload always brings the newest release. */
  async #page(request: Request): Promise<Response> {
    const asked = fetch(request, { cache: "no-cache" });
    const late = new Promise<null>((resolve) => setTimeout(resolve, PATIENCE_MS, null));
    const fresh = await Promise.race([asked.catch(() => null), late]);
    if (fresh && fresh.status < 500) return fresh;
    return (await keptIn(this.#name, this.#base + PAGE)) ?? asked;
  }

  async #hashed(request: Request): Promise<Response> {
    const response = (await this.#copiesOf(request.url))[0] ?? (await fetch(request));
    if (request.destination !== "worker" || !response.ok) return response;
    const bound = new Response(response.body, response);
    bound.headers.append("Content-Security-Policy", WORKER_POLICY);
    return bound;
  }

  /** Models and sets keep their address from release to release. A worker gets those of the release that its script is of. */
  async #plain(request: Request): Promise<Response> {
    const isFromWorker = request.referrer.startsWith(this.#base + HASHED_FOLDER);
    for (const name of isFromWorker ? await this.#releases() : []) {
      const own = (await keptIn(name, request.referrer)) && (await keptIn(name, request.url));
      if (own) return own;
    }
    return fetch(request).catch(async () => (await keptIn(this.#name, request.url)) ?? Response.error());
  }

  /** Throws at a file of another release, as a host has midway through a deployment. */
  async #download(path: string, hash: string): Promise<Response> {
    // Some hosts add markup of their own to a page, so it is known by its release's id instead.
    const integrity = path === PAGE ? "" : hash;
    const response = await fetch(this.#base + path, { integrity, cache: "no-cache", priority: "low" });
    const content = await response.blob();
    if (!response.ok || (path === PAGE && !(await content.text()).includes(this.#release.id))) {
      throw new Error(`The host does not have this release's ${path}.`);
    }
    // Made anew, because a browser shows no page whose reply came by a redirect.
    const copy = new Response(content, { headers: response.headers });
    copy.headers.delete("Vary");
    copy.headers.set(HASH_HEADER, hash);
    return copy;
  }

  async #copiesOf(url: string): Promise<Response[]> {
    const copies = await Promise.all((await this.#releases()).map((name) => keptIn(name, url)));
    return copies.filter((copy) => copy !== undefined);
  }

  /** With storage that cannot be read, there are none, and the site works as if it had no service worker. */
  async #releases(): Promise<string[]> {
    const names = await caches.keys().catch(() => []);
    return names.filter((name) => name.startsWith(releaseName(this.#base, "")));
  }
}

function keptIn(cacheName: string, url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName }).catch(() => undefined);
}
