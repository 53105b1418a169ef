import type { RefObject } from "preact";
import { useResize } from "./use-resize.ts";

/**
 * Returns a ref for an element, whose `data-layout` is then the first of `layouts` in which its content fits. CSS cannot
 * choose, because the width needed depends on the content.
 */
export function useFittedLayout(layouts: readonly string[]): RefObject<HTMLDivElement | null> {
  return useResize((element) => {
    let fittedTo: number | undefined;
    const overflows = (): boolean => element.scrollWidth > element.clientWidth;
    return () => {
      if (element.offsetWidth === fittedTo && !overflows()) return;
      fittedTo = element.offsetWidth;
      for (const layout of layouts) {
        element.dataset.layout = layout;
        if (!overflows()) return;
      }
    };
  }, []);
}
