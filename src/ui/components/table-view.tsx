import type { VNode } from "preact";
import type { Table } from "../../results/report/table.ts";

export function TableView({ table: { title, caption, columns, rows } }: { table: Table }): VNode {
  return (
    <section class="figures">
      <h3>{title}</h3>
      {caption && <p class="hint">{caption}</p>}
      <div class="scroll" tabIndex={0} role="group" aria-label={title}>
        <table>
          <thead>
            <tr>
              {columns.map((column, index) =>
                column === "" ? (
                  <td key={index} />
                ) : (
                  <th key={index} scope="col">
                    {column}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...cells], row) => (
              <tr key={row}>
                <th scope="row">{name}</th>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
