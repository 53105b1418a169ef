/** Whether a write to the browser's storage failed for lack of space. */
export function isOutOfSpace(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Chromium reports some writes to a full disk under other names.
  return (
    error.name === "QuotaExceededError" || /\bFILE_ERROR_NO_SPACE\b/.test(error.message) || isOutOfSpace(error.cause)
  );
}
