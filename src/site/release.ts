// A release is one build of the site. The build, the page and the service worker share these names.

export const SERVICE_WORKER = "service-worker.js";
/** The name of the `<meta>` tag that holds the page's release id. */
export const RELEASE_TAG = "winnow-release";
export const RELEASE_PREFIX = "winnow-site";
/** A file in this folder has a hash of its content in its name. */
export const HASHED_FOLDER = "assets/";

export interface Release {
  id: string;
  /** Each file's `integrity` hash, by its path in the site. */
  files: Record<string, string>;
}

/** Names a release's cache, and the lock that its open pages hold. Includes `base`, as sites can share an origin. */
export function releaseName(base: string, id: string): string {
  return `${RELEASE_PREFIX} ${base} ${id}`;
}
