/** Keeps the screen, and so the machine, awake until the returned function is called, if the browser can. */
export function acquireWakeLock(): () => void {
  const { wakeLock } = navigator as Partial<Navigator>;
  let held: Promise<WakeLockSentinel | undefined> | undefined;
  // A hidden page loses its lock, and can request another only once it is visible.
  const request = (): void => {
    if (document.visibilityState === "visible") held = wakeLock?.request().catch(() => undefined);
  };
  request();
  document.addEventListener("visibilitychange", request);
  return () => {
    document.removeEventListener("visibilitychange", request);
    void held?.then((lock) => lock?.release());
  };
}
