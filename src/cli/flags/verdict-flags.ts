// The flags by which a script reads the verdicts, or acts on them.
import { Option } from "commander";
import { GATE_RULES, type GateRule } from "../../results/gate.ts";

export interface VerdictFlags {
  json?: boolean;
  failIf?: GateRule;
}

export function verdictOptions(): Option[] {
  return [
    new Option("--json", "print the verdicts as JSON, and the tables on standard error"),
    new Option("--fail-if <verdict>", "exit with status 3 on this verdict, or if the comparison is incomplete").choices(
      GATE_RULES,
    ),
  ].map((option) => option.conflicts("dryRun").helpGroup("For scripts and CI:"));
}
