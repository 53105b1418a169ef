import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { EXPORT_FORMATS, type ExportFormat } from "../../exports/formats.ts";
import { hasPrivateAddresses } from "../../results/private-addresses.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { bind, CheckInput, ExpandButton } from "../components/inputs.tsx";
import type { RunAction } from "../hooks/use-action.ts";
import { exportRun } from "../state/run-actions.ts";
import "./export-menu.css";

const FORMATS = Object.keys(EXPORT_FORMATS) as ExportFormat[];

const details = signal(false);
/** Spreadsheets use the system's number format, and the browser's locale is the best guess at that. */
const decimalComma = signal((0.5).toLocaleString().includes(","));

export function ExportMenu({ record, runAction }: { record: RunRecord; runAction: RunAction }): VNode {
  const open = useSignal(false);
  const withAddresses = useSignal(false);
  const working = useSignal(0);
  const menu = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const closeIfOutside = ({ target }: Event): void => {
      if (!menu.current?.contains(target as Node)) open.value = false;
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, closeIfOutside, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function close(): void {
    open.value = false;
    menu.current?.querySelector("button")?.focus();
  }

  function choose(format: ExportFormat): void {
    close();
    working.value += 1;
    const options = { details: details.value, decimalComma: decimalComma.value, withAddresses: withAddresses.value };
    runAction(exportRun(record.id, format, options).finally(() => (working.value -= 1)));
  }

  return (
    <div class="export-menu" ref={menu} onKeyDown={({ key }) => key === "Escape" && close()}>
      <ExpandButton {...bind(open)}>{working.value > 0 ? "Exporting…" : "Export"}</ExpandButton>
      {open.value && (
        <div role="group" aria-label="Formats">
          {FORMATS.map((format) => (
            <button key={format} onClick={() => choose(format)}>
              {EXPORT_FORMATS[format].title} <small>{EXPORT_FORMATS[format].summary}</small>
            </button>
          ))}
          <hr />
          <CheckInput label="CSV with semicolons and decimal commas" {...bind(decimalComma)} />
          <CheckInput label="Markdown and LaTeX with every table" {...bind(details)} />
          {hasPrivateAddresses(record) && (
            <CheckInput label="Keep private addresses and paths" {...bind(withAddresses)} />
          )}
        </div>
      )}
    </div>
  );
}
