// An engine that counts the tokens that WebLLM would compute, with made-up logits and no GPU.
import { at } from "../../src/core/lists.ts";
import type { Model, Reply } from "../../src/core/model.ts";
import { getModelEntry } from "../../src/engines/catalogue/catalogue.ts";
import type { Engine, LoadedModel, LoadOptions } from "../../src/engines/engine.ts";
import type { ModelReport } from "../../src/engines/report.ts";
import {
  type ModelDescription,
  tokenizerConfig,
  tokenizerFile,
} from "../../src/engines/webllm/formats/model-config.ts";
import { webllm } from "../../src/engines/webllm/index.ts";
import { PAGE_SIZE } from "../../src/engines/webllm/inference/backend.ts";
import { pinModel } from "../../src/engines/webllm/resolve.ts";
import { loadTextTools } from "../../src/engines/webllm/tokenizer/load-tokenizer.ts";
import { createVocabulary } from "../../src/engines/webllm/tokenizer/vocabulary.ts";
import { TokenTrie } from "../../src/estimate/token-trie.ts";
import { countingModel } from "./model.ts";
import type { Counting, Counts } from "./task.ts";

/** The limits of the official libraries. */
const PASS_LIMITS = { maxChunk: 1024, maxBatch: 32 };

/** `counts` is filled in when the model is closed. With `replies`, methods get those in place of made-up ones. */
export function countingEngine(counting: Counting, counts: Counts, replies?: ReadonlyMap<string, Reply>): Engine {
  async function load(name: string, given: ModelDescription, options: LoadOptions): Promise<LoadedModel> {
    const { context, reuse, onProgress } = options;
    onProgress?.({ stage: "loading" });
    const files = counting.tokenizer ? { ...given, ...(await fetchTokenizer(counting.tokenizer)) } : given;
    const tools = await loadTextTools(files);
    const { vocab } = files.tokenizerFile.model as { vocab: object };
    const addedIds = files.tokenizerFile.added_tokens.map(({ id }) => id + 1);
    const floor = counting.floor ? new TokenTrie() : undefined;
    const { model, backend } = countingModel(
      tools,
      createVocabulary(tools.tokenizer, files.tokenizerConfig, files.chatConfig.conv_template),
      {
        ...PASS_LIMITS,
        pages: Math.floor(counting.tokens / PAGE_SIZE),
        vocabularySize: Math.max(Object.keys(vocab).length, ...addedIds),
        context,
        reuse,
        floor,
      },
    );
    const report: ModelReport = {
      name,
      builtIn: true,
      library: "counting",
      template: tools.template.source,
      systemRole: tools.template.systemRole,
      context,
      mergeBarrier: "not-needed",
      selfCheck: { pieces: 0, rewind: 0, tolerance: 0, passed: true },
      strategy: reuse ? "batched" : "whole",
    };
    return {
      model: replies ? replaying(model, replies) : model,
      report: { models: [report] },
      close() {
        Object.assign(counts, { peakTokens: backend.peakPages * PAGE_SIZE, floor: floor?.tokens });
        return Promise.resolve();
      },
    };
  }

  return {
    ...webllm,
    async resolve(source, host) {
      const { files } = await pinModel(await getModelEntry(source.name), source.pin, host);
      return { ...(await webllm.resolve(source, host)), load: (options) => load(source.name, files, options) };
    },
  };
}

async function fetchTokenizer(url: string): Promise<Pick<ModelDescription, "tokenizerFile" | "tokenizerConfig">> {
  const { file, config } = (await (await fetch(url)).json()) as { file: unknown; config: unknown };
  return { tokenizerFile: tokenizerFile.parse(file), tokenizerConfig: tokenizerConfig.parse(config) };
}

/** Keeps the model's counts of work, but gives the recorded probabilities, so that methods ask what they asked before. */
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
