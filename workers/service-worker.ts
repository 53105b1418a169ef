// The service worker.
import { OfflineCache } from "../src/site/offline-cache.ts";
import type { Release } from "../src/site/release.ts";

interface Lasting {
  waitUntil(work: Promise<unknown>): void;
}

interface Events {
  install: Lasting;
  activate: Lasting;
  message: Lasting & { source: { postMessage(message: string): void } };
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
}

/** TypeScript's own types for this scope cannot be loaded beside the page's. */
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
};
/** Written in by the build. */
declare const RELEASE: Release;

const release = RELEASE;
const cache = new OfflineCache(release, self.registration.scope);

// It takes over at once, since it serves the open pages of earlier releases too.
self.addEventListener("install", (event) => event.waitUntil(cache.complete().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const response = cache.respond(event.request);
  if (response) event.respondWith(response);
});

// A page asks which release is kept. That is also the time to replace what the browser has evicted, and to tidy up.
self.addEventListener("message", (event) =>
  event.waitUntil(checkUp().then(() => event.source.postMessage(release.id))),
);

async function checkUp(): Promise<void> {
  await cache.complete();
  if (!self.registration.installing && !self.registration.waiting) await cache.prune();
}
