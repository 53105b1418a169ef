import type { ComponentChildren, RenderableProps, VNode } from "preact";
import type { Table } from "../../results/report/table.ts";

export function TableView({ table: { title, caption, columns, rows } }: { table: Table }): VNode {
  return (
    <section class="figures">
      <h3>{title}</h3>
      {caption && <p class="hint">{caption}</p>}
      <ScrollingTable label={title} head={columns.map(headerCell)}>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map(dataCell)}
          </tr>
        ))}
      </ScrollingTable>
    </section>
  );
}

type ScrollingTableProps = RenderableProps<{ label: string; head: ComponentChildren }>;

/** `head` is the header row's cells, and the children are the body's rows. */
export function ScrollingTable({ label, head, children }: ScrollingTableProps): VNode {
  return (
    <div class="table-scroll" tabIndex={0} role="group" aria-label={label}>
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
  return title === "" ? <td /> : <th scope="col">{title}</th>;
}

export function dataCell(text: string): VNode {
  return <td>{text}</td>;
}
