// Tokens computed, with SmolLM2's tokenizer over the counting backend.
import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { whole } from "../../src/benchmark/tables.ts";
import { PAGE_SIZE } from "../../src/engines/webllm/inference/backend.ts";
import type { Table } from "../../src/results/report/table.ts";
import type { Session } from "./session.ts";
import { ARC, ARC_FILES, WORKLOADS } from "./workloads.ts";

const QUESTIONS = 200;
const BUDGET = 12_288;
const ON_SMOLLM2 = { models: ["smollm2-135m"], limit: QUESTIONS };

export async function tokens(session: Session): Promise<Table[]> {
  const rows = [];
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    const experiment = { ...ON_SMOLLM2, ...workload };
    const plain = await session.measure({ experiment, way: "no-reuse", counting: { tokens: 2 ** 16 } });
    // With one sequence, the cache's peak is the longest prompt, rounded up to a page.
    const budget = Math.max(BUDGET, 2 * ((plain.peakTokens ?? 0) - PAGE_SIZE));
    const ours = await session.measure({ experiment, way: "winnow", counting: { tokens: budget, floor: true } });
    const { calls, promptTokens, computedTokens, passes } = ours.cost;
    const floor = ours.floor ?? NaN;
    rows.push([
      name,
      ...[calls, promptTokens, plain.cost.computedTokens, computedTokens, floor].map(whole),
      (computedTokens / floor).toFixed(3),
      `${whole(ours.peakTokens ?? NaN)} of ${whole(budget)}`,
      whole(passes),
    ]);
    console.error(rows.at(-1)?.join("  "));
  }
  const columns = ["Calls", "Prompt tokens", "--no-reuse", "Winnow", "Floor", "x floor", "Cache", "Passes"];
  return [{ title: `Tokens computed for up to ${QUESTIONS} questions`, columns: ["Workload", ...columns], rows }];
}

export async function harness(session: Session): Promise<Table[]> {
  const experiment = { ...ON_SMOLLM2, ...ARC, methods: ["standard"], layout: "plain", questionsPerDraw: null };
  const { cost, floor } = await session.measure({
    experiment,
    way: "winnow",
    counting: { tokens: BUDGET, floor: true },
  });
  const row = (name: string, count: number): string[] => [name, whole(count), whole(count / QUESTIONS)];
  const rows = [row("Winnow", cost.computedTokens), row("Floor", floor ?? NaN)];
  if (session.python) {
    const files = [ARC_FILES.source, ARC_FILES.demos].map((file) => resolve(session.data, file));
    const args = ["-m", "reference.harness_tokens", ...files, "--limit", String(QUESTIONS)];
    const { stdout } = await promisify(execFile)(resolve(session.python), args, { cwd: "tools" });
    rows.push(row("lm-evaluation-harness", Number(stdout)));
  } else rows.push(["lm-evaluation-harness", "needs --python", ""]);
  return [{ title: "Standard alone on ARC-Challenge, plain layout", columns: ["", "Tokens", "A question"], rows }];
}
