import type { VNode } from "preact";
import { setQuery } from "../state/route.ts";

/** `page` counts from 0. `onChange` is called after each change of page. */
export function Pagination({ page, pages, onChange }: { page: number; pages: number; onChange: () => void }): VNode {
  const turn = (to: number): void => {
    setQuery({ page: to === 0 ? null : String(to + 1), question: null });
    onChange();
  };
  return (
    <div class="pager">
      <button disabled={page === 0} onClick={() => turn(page - 1)}>
        Previous
      </button>
      <label>
        Page
        <input
          key={page}
          type="number"
          min={1}
          max={pages}
          defaultValue={page + 1}
          onChange={({ currentTarget: input }) => {
            if (Number.isInteger(input.valueAsNumber)) turn(Math.max(1, Math.min(pages, input.valueAsNumber)) - 1);
          }}
        />
        of {pages.toLocaleString("en-US")}
      </label>
      <button disabled={page === pages - 1} onClick={() => turn(page + 1)}>
        Next
      </button>
    </div>
  );
}
