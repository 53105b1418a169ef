import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Returns a ref for an element. `setUp` gets the element whenever `inputs` change. The function that it returns is called
 * at once, and whenever the element or one of its children at that time changes size.
 */
export function useResize(
  setUp: (element: HTMLDivElement) => () => void,
  inputs: readonly unknown[],
): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const update = setUp(element);
    update();
    // Changing a size inside a ResizeObserver callback is an error, so wait a frame.
    let frame = 0;
    const observer = new ResizeObserver(() => (frame = requestAnimationFrame(update)));
    for (const observed of [element, ...element.children]) observer.observe(observed);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, inputs);
  return ref;
}
