// Registers the service worker that caches the site for offline use.
import { effect, signal } from "@preact/signals";
import { RELEASE_TAG, releaseName, SERVICE_WORKER } from "../../site/release.ts";
import { activeRun } from "./run-actions.ts";

/** Which release is completely cached: this page's, or one deployed since the page was loaded. */
export const cachedRelease = signal<"this" | "newer" | null>(null);

/** Does nothing on Winnow's own server, which is local and may be rebuilt at any time. */
export function enableOfflineCache(): void {
  const id = readMeta(RELEASE_TAG);
  if (!id || readMeta("winnow-relay") || !("serviceWorker" in navigator)) return;
  // While this lock is held, the page's release stays cached even after a new deployment.
  const name = releaseName(new URL(".", document.baseURI).href, id);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => undefined)).catch(ignoreFailure);

  // With Save-Data on, the site is cached only once a run starts.
  const savesData = (navigator as { connection?: { saveData?: boolean } }).connection?.saveData === true;
  let registering: Promise<void> | undefined;
  effect(() => {
    if (!savesData || activeRun.value) registering ??= register(id).catch(ignoreFailure);
  });
}

async function register(id: string): Promise<void> {
  const workers = navigator.serviceWorker;
  // The first controller may belong to an older release. One that takes over later is newer.
  let tookOver = false;
  workers.onmessage = ({ data }) => (cachedRelease.value = data === id ? "this" : tookOver ? "newer" : null);
  workers.oncontrollerchange = () => {
    tookOver = true;
    workers.controller?.postMessage(null);
  };
  workers.controller?.postMessage(null);

  await new Promise((resolve) =>
    document.readyState === "complete" ? resolve(null) : addEventListener("load", resolve),
  );
  const registration = await workers.register(SERVICE_WORKER);
  cacheSlashRedirect();
  const update = (): void => void registration.update().catch(ignoreFailure);
  // Check now: the browser would check only later, and until then an older release may be the cached one.
  if (workers.controller) update();
  // A tab that stays open for days checks for a new release whenever it becomes visible.
  document.addEventListener("visibilitychange", () => document.hidden || update());
}

/**
 * The site's address without its last slash is outside the service worker's scope. Hosts answer it with a permanent
 * redirect, and once the browser has cached that, the address opens offline too.
 */
function cacheSlashRedirect(): void {
  const { origin, pathname } = new URL(".", document.baseURI);
  if (pathname !== "/") fetch(origin + pathname.slice(0, -1), { priority: "low" }).catch(ignoreFailure);
}

function readMeta(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
}

/** Registration fails offline, in a private window or with storage blocked. The page then works uncached. */
function ignoreFailure(): void {
  return;
}
