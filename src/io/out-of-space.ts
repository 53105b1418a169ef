export const STORAGE_IS_FULL = "There is no room: the disk or the browser's storage for Winnow is full.";

/** A run is no longer in storage. Chromium deletes a site's data when the disk is full, unless it has agreed to keep it. */
export class StorageClearedError extends Error {
  override message = "The browser has deleted what Winnow had stored.";
}

/** Whether the browser's storage failed for lack of space. */
export function isOutOfSpace(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Chromium reports some writes to a full disk under other names. The last is how the Cache API reports it.
  const isDiskFull = /\bFILE_ERROR_NO_SPACE\b|^Failed to write blobs|'Cache': Entry already exists/.test(error.message);
  return error.name === "QuotaExceededError" || isDiskFull || isOutOfSpace(error.cause);
}
