// Quantising SmolLM2-1.7B's checkpoint in the browser, from a copy on disk so that the network plays no part.
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { whole } from "../../src/benchmark/tables.ts";
import { callDriver } from "../../src/cli/browser/headless.ts";
import { createProxyFetch } from "../../src/cli/download.ts";
import { megabytes } from "../../src/core/format-text.ts";
import { sum } from "../../src/core/lists.ts";
import { BUILT_IN_CHECKPOINTS } from "../../src/engines/catalogue/built-in-models.ts";
import { QUANTIZATIONS } from "../../src/engines/quantization.ts";
import type { Table } from "../../src/results/report/table.ts";
import type { Session } from "./session.ts";

/** smollm2-1.7b has a built-in library for one quantisation only. */
const MODELS = [...QUANTIZATIONS.map((quantization) => ["smollm2-135m", quantization]), ["smollm2-1.7b", "q4f32_1"]];
const BFLOAT16_BYTES = 2;

export async function quantize(session: Session): Promise<Table[]> {
  const rows = [];
  for (const [checkpoint = "", quantization] of MODELS) {
    const { folder, weights } = BUILT_IN_CHECKPOINTS.get(checkpoint) ?? {};
    const [address, path] = [`${folder}model.safetensors`, join(session.scratch, checkpoint)];
    if (!session.localCopies.has(address)) await writeFile(path, (await createProxyFetch()(address)).body ?? "");
    session.localCopies.set(address, path);

    const name = `${checkpoint}:${quantization}`;
    const before = await residentBytes();
    let peak = before;
    const sampler = setInterval(() => void residentBytes().then((bytes) => (peak = Math.max(peak, bytes))), 500);
    const began = performance.now();
    await callDriver(session.page, "download", name).finally(() => clearInterval(sampler));
    const seconds = (performance.now() - began) / 1000;

    const stored = await callDriver(session.page, "cleanUp", { models: [], answers: false, runs: false });
    const result = stored.models.find((model) => model.name === name)?.bytes;
    const size = weights?.size ?? NaN;
    const speed = size / BFLOAT16_BYTES / seconds / 1e6;
    rows.push([
      name,
      megabytes(size),
      megabytes(result ?? NaN),
      seconds.toFixed(1),
      whole(speed),
      megabytes(peak - before),
    ]);
  }
  const columns = [
    "Model",
    "Checkpoint (MB)",
    "Result (MB)",
    "Seconds",
    "Million weights a second",
    "Peak memory added (MB)",
  ];
  return [{ title: "Quantising in the browser", columns, rows }];
}

/** Of this process, which serves the file, and of all that it has started. */
async function residentBytes(): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const processes = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const kibibytesUnder = (root: number): number =>
    sum(
      processes.map(([pid = 0, parent, rss = 0]) => (pid === root ? rss : parent === root ? kibibytesUnder(pid) : 0)),
    );
  return kibibytesUnder(process.pid) * 1024;
}
