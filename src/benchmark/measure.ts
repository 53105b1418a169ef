// Measures a run on its usual way through the worker, in a database of its own.
import { deleteDB } from "idb";
import { countingModel } from "../../bench/counting/model.ts";
import type { Measurement, Task } from "./measurement.ts";
import { throughPublicApi } from "./public-api.ts";
import { at } from "../core/lists.ts";
import { isAnswer, type Model, type Reply } from "../core/model.ts";
import { softmax } from "../core/probability.ts";
import type { OpenedDataset } from "../datasets/sources/open-dataset.ts";
import { PAGE_SIZE } from "../engines/webllm/inference/backend.ts";
import { loadTextTools } from "../engines/webllm/tokenizer/load-tokenizer.ts";
import { Floor } from "../estimate/token-floor.ts";
import { loadModel } from "../engines/webllm/load.ts";
import { tokenizerConfig, tokenizerFile } from "../engines/webllm/model-config.ts";
import { vocabularyOf } from "../engines/webllm/tokenizer/vocabulary.ts";
import type { RunRecord } from "../results/run-record.ts";
import { sha256 } from "../io/hash.ts";
import { Store } from "../storage/store.ts";
import { type RunContext, runExperiment } from "../session/run.ts";

const DATABASE = "winnow-benchmark";
/** Those of the official libraries. */
const PASS_LIMITS = { maxChunk: 1024, maxBatch: 32 };

type Load = NonNullable<RunContext["load"]>;
type Found = Omit<Measurement, "way" | "cost" | "environment">;

export function measure(task: Task, context: Omit<RunContext, "store">): Promise<Measurement> {
  return navigator.locks.request(DATABASE, async () => {
    await deleteDB(DATABASE);
    try {
      return await measureIn({ ...context, store: await Store.open(DATABASE) }, task);
    } finally {
      await deleteDB(DATABASE);
    }
  });
}

async function measureIn(context: RunContext, task: Task): Promise<Measurement> {
  const { experiment, way, sets = [], counting } = task;
  for (const url of sets) await context.store.putDataset(await jsonAt<OpenedDataset>(url));
  async function run(load: Load, fresh = false): Promise<RunRecord> {
    const reuse = way === "winnow" || way === "unbatched";
    const record = await runExperiment(experiment, { reuse, fresh }, { ...context, load });
    if (record.status !== "finished") throw new Error(record.error ?? "The benchmark was stopped.");
    return record;
  }

  const found: Found = { gpuSeconds: 0, gpuBytes: [], probabilities: {} };
  const replies = new Map<string, Reply>();
  const { cost, environment } = await run(counting ? loadCounting(counting, found) : loadWatched(task, found, replies));
  for (const [request, reply] of replies)
    if (reply.kind === "labels") found.probabilities[await sha256(request)] = softmax(reply.logMasses);
  if (!task.recheck) return { way, cost, environment, ...found };

  const again = await run(loadModel);
  const loadRecounting: Load = async (...parts) => {
    const loaded = await loadCounting({ tokens: 2 ** 20 }, { ...found })(...parts);
    return { ...loaded, model: replaying(loaded.model, replies) };
  };
  const counted = await run(loadRecounting, true);
  return { way, cost, environment, ...found, recheck: { again: again.cost, counted: counted.cost } };
}

function loadWatched({ way }: Task, found: Found, replies: Map<string, Reply>): Load {
  return async (entry, files, options) => {
    const loaded = await loadModel(entry, files, { ...options, batch: way === "winnow" });
    const { backend } = loaded;
    const { identity, context } = loaded.model;
    const model = way === "public-api" && backend ? throughPublicApi(backend.publicChat, loaded.model) : loaded.model;
    const watched: Model = {
      identity,
      context,
      async *answer(requests, signal) {
        for await (const [index, reply] of model.answer(requests, signal)) {
          if (isAnswer(reply)) found.gpuSeconds += reply.work.seconds;
          replies.set(JSON.stringify(at(requests, index)), reply);
          yield [index, reply];
        }
        if (backend) found.gpuBytes.push(backend.allocatedBytes);
      },
    };
    return { ...loaded, model: watched };
  };
}

function loadCounting(counting: NonNullable<Task["counting"]>, found: Found): Load {
  return async ({ name }, given, { context, reuse }) => {
    const other = counting.tokenizer && (await jsonAt<{ file: unknown; config: unknown }>(counting.tokenizer));
    const files = other
      ? {
          ...given,
          tokenizerFile: tokenizerFile.parse(other.file),
          tokenizerConfig: tokenizerConfig.parse(other.config),
        }
      : given;
    const tools = await loadTextTools(files);
    const { vocab } = files.tokenizerFile.model as { vocab: object };
    const floor = counting.floor ? new Floor() : undefined;
    const { model, backend } = countingModel(
      tools,
      vocabularyOf(tools.tokenizer, files.tokenizerConfig, files.chatConfig.conv_template),
      {
        ...PASS_LIMITS,
        pages: Math.floor(counting.tokens / PAGE_SIZE),
        vocabularySize: Math.max(
          Object.keys(vocab).length,
          ...files.tokenizerFile.added_tokens.map(({ id }) => id + 1),
        ),
        context,
        reuse,
        floor,
      },
    );
    return {
      model,
      report: {
        name,
        builtIn: true,
        library: "counting",
        template: tools.template.source,
        systemRole: tools.template.systemRole,
        context,
        mergeBarrier: "not-needed",
        selfCheck: { pieces: 0, rewind: 0, tolerance: 0, passed: true },
        strategy: reuse ? "batched" : "whole",
      },
      unload() {
        found.peakTokens = backend.peakPages * PAGE_SIZE;
        found.floor = floor?.tokens;
        return Promise.resolve();
      },
    };
  };
}

/** Keeps a model's work but gives another's findings, so that methods ask what they asked of that one. */
function replaying(model: Model, replies: ReadonlyMap<string, Reply>): Model {
  return {
    identity: model.identity,
    context: model.context,
    async *answer(requests, signal) {
      for await (const [index, reply] of model.answer(requests, signal)) {
        const real = replies.get(JSON.stringify(at(requests, index)));
        yield [index, real?.kind === "labels" && reply.kind === "labels" ? { ...real, work: reply.work } : reply];
      }
    },
  };
}

async function jsonAt<T>(url: string): Promise<T> {
  return (await fetch(url)).json() as Promise<T>;
}
