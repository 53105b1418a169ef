/** Runs an action on localStorage or sessionStorage, which may be blocked. Returns undefined if the action throws. */
export function tryStorage<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
