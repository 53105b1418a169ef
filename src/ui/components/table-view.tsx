import type { ComponentChildren, Ref, RenderableProps, VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import type { Table } from "../../results/report/table.ts";
import { useFittedLayout } from "../hooks/use-fitted-layout.ts";

/** From widest to narrowest. `style.css` defines them. */
const LAYOUTS = ["roomy", "compact", "stacked"];
/** In characters. A `short` cell takes half the room in the stacked layout. A `long` one is a name, and may wrap. */
const CELL_LENGTH = { short: 9, long: 32 };

export function TableView({ table: { title, caption, columns, rows } }: { table: Table }): VNode {
  return (
    <section class="figures">
      <h3>{leftToRight(title)}</h3>
      {caption && <p class="hint">{leftToRight(caption)}</p>}
      <FittedTable label={title} head={columns.map(headerCell)}>
        {rows.map(([name = "", ...cells], row) => (
          <tr key={row}>
            <th scope="row">{leftToRight(name)}</th>
            {dataCells(cells, columns.slice(1))}
          </tr>
        ))}
      </FittedTable>
    </section>
  );
}

/** `head` is the header row's cells, and the children are the body's rows. */
type TableProps = RenderableProps<{ label: string; head: ComponentChildren }>;

export function FittedTable(props: TableProps): VNode {
  return <ScrollingTable {...props} container={useFittedLayout(LAYOUTS)} />;
}

export function ScrollingTable({
  label,
  head,
  container,
  children,
}: TableProps & { container?: Ref<HTMLDivElement> }): VNode {
  return (
    <div class="table-scroll" tabIndex={0} role="group" aria-label={label} ref={container}>
      <table>
        <thead>
          <tr>{head}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function headerCell(title: string): VNode {
  return title === "" ? <td /> : <th scope="col">{leftToRight(title)}</th>;
}

/** Each cell has its column's title, which the stacked layout shows in place of the header row. */
export function dataCells(cells: readonly string[], columns: readonly string[]): VNode[] {
  return cells.map((text, column) => {
    const title = columns[column] ?? "";
    const isShort = Math.max(text.length, title.length) <= CELL_LENGTH.short;
    return (
      <td
        data-column={leftToRight(title)}
        class={isShort ? "short" : text.length > CELL_LENGTH.long ? "long" : undefined}
      >
        {leftToRight(text)}
      </td>
    );
  });
}
