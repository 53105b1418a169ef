// Restores the scroll position on back, forward and reload. The browser's own attempt comes before a view has loaded.

/** For this long after a navigation, a view may still be growing to its full height. */
const SETTLING_MS = 3000;

export function restoreScrollPositions(): void {
  history.scrollRestoration = "manual";
  let target: number | null = null;
  let settled: ReturnType<typeof setTimeout> | undefined;
  let saving: ReturnType<typeof setTimeout> | undefined;

  function restore(): void {
    clearTimeout(saving);
    clearTimeout(settled);
    target = (history.state as { scrollY?: number } | null)?.scrollY ?? 0;
    settled = setTimeout(() => (target = null), SETTLING_MS);
    scrollTo(0, target);
    if (target === 0) target = null;
  }

  new ResizeObserver(() => target !== null && scrollTo(0, target)).observe(document.body);
  for (const type of ["wheel", "touchstart", "keydown", "pointerdown"])
    addEventListener(type, () => (target = null), { passive: true });
  addEventListener("scroll", () => {
    clearTimeout(saving);
    if (target === null) saving = setTimeout(() => history.replaceState({ scrollY }, ""), 100);
  });
  addEventListener("hashchange", restore);
  restore();
}
