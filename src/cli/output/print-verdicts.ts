// Prints the verdicts for a script, and applies `--fail-if`.
import { counted } from "../../core/format-text.ts";
import { applyGate, type Gate } from "../../results/gate.ts";
import type { Verdict } from "../../results/list-verdicts.ts";
import type { VerdictFlags } from "../flags/verdict-flags.ts";

const EXIT_GATE_FAILED = 3;

const JUDGED: Record<Verdict["kind"], string> = {
  run: "of B with A",
  model: "with the first model",
  pooled: "with the baseline method, over all prompts",
  method: "with the baseline method",
};

/** With `--json`, standard output holds nothing but the JSON. */
export function printTables(text: string, { json }: VerdictFlags): void {
  if (json) console.error(text);
  else console.log(text);
}

/** `margin` is a share. Sets the exit status if the gate fails. */
export function printVerdicts(
  result: { verdicts: Verdict[]; margin: number } & Record<string, unknown>,
  { json, failIf }: VerdictFlags,
): void {
  const gate = failIf ? applyGate(result.verdicts, failIf, result.margin) : null;
  if (json) console.log(JSON.stringify({ ...result, gate }, null, 2));
  if (!gate) return;
  console.error(formatGate(gate));
  if (!gate.passed) process.exitCode = EXIT_GATE_FAILED;
}

function formatGate({ failIf, kind, judged, passed, failures }: Gate): string {
  const scope = kind === null ? "" : `, on ${counted(judged, "comparison")} ${JUDGED[kind]}`;
  const heading = `--fail-if ${failIf}: ${passed ? "passed" : "failed"}${scope}.`;
  return [heading, ...failures.map((failure) => `  ${failure}`)].join("\n");
}
