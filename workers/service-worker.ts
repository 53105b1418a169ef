// The service worker's entry point. The logic is in `OfflineCache`.
import { OfflineCache } from "../src/site/offline-cache.ts";
import type { Release } from "../src/site/release.ts";

interface ExtendableEvent {
  waitUntil(work: Promise<unknown>): void;
}

interface Events {
  install: ExtendableEvent;
  activate: ExtendableEvent;
  message: ExtendableEvent & { source: { postMessage(message: string): void } };
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
}

/** TypeScript's service worker types conflict with the DOM types, so the few that are needed are declared here. */
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
};
/** Defined by the build. */
declare const RELEASE: Release;

const release = RELEASE;
const cache = new OfflineCache(release, self.registration.scope);

// A first visit waits for this worker, so it caches the site later. An update must not replace a complete cache with an
// empty one. Both activate at once: this worker also serves the open pages of earlier releases.
self.addEventListener("install", (event) => {
  const cached = cache.hasAnyRelease().then((has) => (has && self.registration.active ? cache.precache() : undefined));
  event.waitUntil(cached.then(() => self.skipWaiting()));
});
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const response = cache.respond(event.request);
  if (response) event.respondWith(response);
});

// A page asks which release is cached. First restore any files that the browser has evicted, and delete old releases.
self.addEventListener("message", (event) =>
  event.waitUntil(refreshCache().then(() => event.source.postMessage(release.id))),
);

async function refreshCache(): Promise<void> {
  await cache.precache();
  if (!self.registration.installing && !self.registration.waiting) await cache.prune();
}
