/** Threads wait for each other at every step, so two on one physical core, or one on a slow core, hold all back. */
export function usefulThreads(): number {
  const cores = navigator.hardwareConcurrency;
  return Math.max(Math.min(cores, 4), Math.floor(cores / 2));
}
