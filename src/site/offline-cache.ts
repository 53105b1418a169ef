// The service worker's logic. It caches the whole release, and keeps an older release while a page still uses it.
import { ISOLATION_HEADERS, WORKER_POLICY } from "./content-security-policy.ts";
import { linkHashInPath } from "./percent-encoded-links.ts";
import { HASHED_FOLDER, type Release, releaseName } from "./release.ts";

const PAGE = "index.html";
const HASH_HEADER = "Winnow-Integrity";
/** How long to wait for the host's page before serving the cached page. */
const PAGE_TIMEOUT_MS = 3000;

export class OfflineCache {
  readonly #release: Release;
  readonly #base: string;
  readonly #cacheName: string;

  /** `base` is the site's URL, with a trailing slash. */
  constructor(release: Release, base: string) {
    this.#release = release;
    this.#base = base;
    this.#cacheName = releaseName(base, release.id);
  }

  /** Fetches the files that the cache lacks, one at a time so that the page keeps most of the bandwidth. */
  async precache(): Promise<void> {
    const cache = await caches.open(this.#cacheName);
    const cachedUrls = new Set((await cache.keys()).map(({ url }) => url));
    for (const [path, hash] of Object.entries(this.#release.files)) {
      const url = this.#base + path;
      if (cachedUrls.has(url)) continue;
      // The page contains its release id, which its hash does not cover, so an older copy is never reused.
      const copies = path === PAGE ? [] : await this.#cachedCopies(url);
      const unchanged = copies.find(({ headers }) => headers.get(HASH_HEADER) === hash);
      await cache.put(url, unchanged ?? (await this.#download(path, hash)));
    }
  }

  /** False until a page has asked for the site to be cached. */
  async hasAnyRelease(): Promise<boolean> {
    return (await this.#cacheNames()).length > 0;
  }

  /** Deletes the other releases' caches, except those that an open page has locked. */
  async prune(): Promise<void> {
    const { held = [] } = await navigator.locks.query();
    const needed = [this.#cacheName, ...held.map(({ name }) => name)];
    for (const name of await this.#cacheNames()) if (!needed.includes(name)) await caches.delete(name);
  }

  /** Returns null to leave a request to the browser: other hosts, other pages, and files outside the release. */
  respond(request: Request): Promise<Response> | null {
    if (request.method !== "GET" || !request.url.startsWith(this.#base)) return null;
    const path = request.url.slice(this.#base.length);
    const isPage = ["", PAGE].includes(path.replace(/[?#].*/, ""));
    const hash = linkHashInPath(path);
    if (hash !== null) return Promise.resolve(Response.redirect(this.#base + hash));
    if (request.mode === "navigate") return isPage ? this.#servePage(request).then(isolated) : null;
    if (path.startsWith(HASHED_FOLDER)) return this.#serveHashedAsset(request);
    return Object.hasOwn(this.#release.files, path) ? this.#servePublicFile(request) : null;
  }

  /** Network first, so that a reload always gets the newest release. */
  async #servePage(request: Request): Promise<Response> {
    const fromHost = fetch(request, { cache: "no-cache" });
    const timeout = new Promise<null>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS, null));
    const fresh = await Promise.race([fromHost.catch(() => null), timeout]);
    if (fresh && fresh.status < 500) return fresh;
    return (await matchInCache(this.#cacheName, this.#base + PAGE)) ?? fromHost;
  }

  async #serveHashedAsset(request: Request): Promise<Response> {
    const response = (await this.#cachedCopies(request.url))[0] ?? (await fetch(request));
    if (request.destination !== "worker" || !response.ok) return response;
    const withPolicy = isolated(response);
    withPolicy.headers.append("Content-Security-Policy", WORKER_POLICY);
    return withPolicy;
  }

  /** Models and datasets have one URL in all releases, so a worker gets the copy from its own script's release. */
  async #servePublicFile(request: Request): Promise<Response> {
    const isFromWorker = request.referrer.startsWith(this.#base + HASHED_FOLDER);
    for (const name of isFromWorker ? await this.#cacheNames() : []) {
      const own = (await matchInCache(name, request.referrer)) && (await matchInCache(name, request.url));
      if (own) return own;
    }
    return fetch(request).catch(async () => (await matchInCache(this.#cacheName, request.url)) ?? Response.error());
  }

  /** Throws if the host sends a file of another release, as it may during a deployment. */
  async #download(path: string, hash: string): Promise<Response> {
    // Some hosts inject markup into pages, so the page is checked by its release id and not by its hash.
    const integrity = path === PAGE ? "" : hash;
    const response = await fetch(this.#base + path, { integrity, cache: "no-cache", priority: "low" });
    const content = await response.blob();
    if (!response.ok || (path === PAGE && !(await content.text()).includes(this.#release.id))) {
      throw new Error(`The host does not have this release's ${path}.`);
    }
    // Copy the response, because a browser refuses a redirected response for a navigation.
    const copy = new Response(content, { headers: response.headers });
    copy.headers.delete("Vary");
    copy.headers.set(HASH_HEADER, hash);
    return copy;
  }

  async #cachedCopies(url: string): Promise<Response[]> {
    const copies = await Promise.all((await this.#cacheNames()).map((name) => matchInCache(name, url)));
    return copies.filter((copy) => copy !== undefined);
  }

  /** Empty if storage cannot be read, so that the site then works as if it had no service worker. */
  async #cacheNames(): Promise<string[]> {
    const names = await caches.keys().catch(() => []);
    return names.filter((name) => name.startsWith(releaseName(this.#base, "")));
  }
}

/** A static host sends no such headers. A redirect cannot be copied, and needs none. */
function isolated(response: Response): Response {
  if (response.status === 0) return response;
  const copy = new Response(response.body, response);
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) copy.headers.set(name, value);
  return copy;
}

function matchInCache(cacheName: string, url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName }).catch(() => undefined);
}
