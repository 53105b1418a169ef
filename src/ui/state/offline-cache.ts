// Registers the service worker that caches the site for offline use.
import { effect, signal } from "@preact/signals";
import { RELEASE_TAG, releaseName, SERVICE_WORKER } from "../../site/release.ts";
import { route } from "./route.ts";
import { activeRun } from "./run-actions.ts";

/** Which release is completely cached: this page's, or one deployed since the page was loaded. */
export const cachedRelease = signal<"this" | "newer" | null>(null);

/** Set while the page reloads to come under the service worker, so that it never reloads twice. */
const RELOADED = "winnow-reloaded";
const INSTALL_TIMEOUT_MS = 3000;

/**
 * A static host sends neither the workers' policy nor the headers that allow threads. The service worker adds both, but
 * only to a page that loads after it, so a first visit installs it and reloads. Resolves if the page goes on without.
 */
export async function reloadUnderServiceWorker(): Promise<void> {
  if (!usesServiceWorker()) return;
  const workers = navigator.serviceWorker;
  try {
    const hasReloaded = sessionStorage.getItem(RELOADED) !== null;
    sessionStorage.removeItem(RELOADED);
    if (workers.controller || hasReloaded) return;
    const timeout = new Promise((_, reject) => setTimeout(reject, INSTALL_TIMEOUT_MS));
    await Promise.race([workers.register(SERVICE_WORKER).then(() => workers.ready), timeout]);
    sessionStorage.setItem(RELOADED, "");
  } catch {
    // As in a private window, or with storage blocked.
    return;
  }
  location.reload();
  await new Promise(() => undefined);
}

export function enableOfflineCache(): void {
  if (!usesServiceWorker()) return;
  const id = readMeta(RELEASE_TAG) ?? "";
  // While this lock is held, the page's release stays cached even after a new deployment.
  const name = releaseName(new URL(".", document.baseURI).href, id);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => undefined)).catch(ignoreFailure);

  // Reading the findings needs none of the rest of the site. With Save-Data on, only a run does.
  const savesData = (navigator as { connection?: { saveData?: boolean } }).connection?.saveData === true;
  let registering: Promise<void> | undefined;
  effect(() => {
    if (activeRun.value || (!savesData && route.value.view !== "findings"))
      registering ??= register(id).catch(ignoreFailure);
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

/** False on Winnow's own server, which is local and may be rebuilt at any time. */
function usesServiceWorker(): boolean {
  return Boolean(readMeta(RELEASE_TAG)) && !readMeta("winnow-relay") && "serviceWorker" in navigator;
}

function readMeta(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
}

/** Registration fails offline, in a private window or with storage blocked. The page then works uncached. */
function ignoreFailure(): void {
  return;
}
