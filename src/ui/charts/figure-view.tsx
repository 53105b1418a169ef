import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { saveFile } from "../../io/save-file.ts";
import { Alert } from "../components/alert.tsx";
import { TableView } from "../components/table-view.tsx";
import { useAction } from "../hooks/use-action.ts";
import type { Figure } from "./figure-types.ts";
import { drawFigure } from "./svg/draw-figure.ts";
import { type Format, exportImage } from "./svg/export-image.ts";

interface Props {
  figure: Figure;
  /** The saved image's file name, without its extension. */
  name: string;
  /** The selectors. */
  children: ComponentChildren;
}

export function FigureView({ figure, name, children }: Props): VNode {
  const [problem, runAction] = useAction();
  const tableOpen = useSignal(false);
  const table = useMemo(() => <TableView table={{ title: figure.title, ...figure.table }} />, [figure]);

  function save(format: Format): void {
    runAction(exportImage(figure, format).then((image) => saveFile(image, `${name}.${format}`)));
  }

  return (
    <>
      <div class="chart-selectors">{children}</div>
      <figure>
        <figcaption>
          <strong>{figure.title}</strong> <span class="hint">{figure.scope}</span>
          <p class="hint">{figure.caption}</p>
        </figcaption>
        <Drawing figure={figure} />
      </figure>
      <div class="chart-actions">
        <button onClick={() => save("svg")}>Save SVG</button>
        <button onClick={() => save("png")}>Save PNG</button>
      </div>
      <details onToggle={({ currentTarget }) => (tableOpen.value = currentTarget.open)}>
        <summary>As a table</summary>
        {tableOpen.value && table}
      </details>
      <Alert message={problem && `The chart could not be saved: ${problem}`} />
    </>
  );
}

function Drawing({ figure }: { figure: Figure }): VNode {
  const container = useRef<HTMLDivElement>(null);
  // Compare by content: progress on another model or dataset makes a new but equal figure.
  const content = useMemo(() => JSON.stringify(figure), [figure]);

  useLayoutEffect(() => {
    const element = container.current;
    if (!element) return;
    let drawnAt = 0;
    const draw = (): void => {
      const width = element.clientWidth;
      if (width > 0 && width !== drawnAt) element.replaceChildren(drawFigure(figure, (drawnAt = width)));
    };
    draw();
    // Drawing changes the height, which is an error inside a ResizeObserver callback, so wait a frame.
    let frame = 0;
    const observer = new ResizeObserver(() => (frame = requestAnimationFrame(draw)));
    observer.observe(element);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [content]);

  return <div class="chart-drawing" ref={container} />;
}
