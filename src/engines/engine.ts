// The interface that every engine implements: all that the rest of Winnow knows of the code that runs a model.
import type { Model, Prompt } from "../core/model.ts";
import type { Site } from "../io/download.ts";
import type { EngineReport } from "./report.ts";
import type { Access } from "./servers/access.ts";

/** A model as an experiment names it. */
export interface ModelSource {
  name: string;
  /** The hash of the weights that the experiment asks for, or null for whichever the name leads to. */
  pin: string | null;
  /** The base address of the server that runs it, if one does. */
  endpoint?: string;
  /** What that server calls it, where that is not `name`. */
  servedAs?: string;
}

export type ServedModel = ModelSource & { endpoint: string };

export interface Engine {
  accepts(source: ModelSource): boolean;
  /** Throws if the model is unknown, or its server is not allowed. It fetches nothing. */
  check(source: ModelSource, host: Host): Promise<void>;
  /** Pins the model, or throws if it cannot run here. Weights are left for `load`, unless the pin needs them. */
  resolve(source: ModelSource, host: Host): Promise<ResolvedModel>;
  /** Rebuilds the prompts of a finished run, whose environment is `report`. */
  promptRenderer(source: ModelSource, report: EngineReport, site: Site): Promise<PromptRenderer>;
  /** Absent if the engine stores nothing in the browser. */
  files?: StoredFiles;
}

export interface Transfer {
  site: Site;
  signal?: AbortSignal;
}

export interface Host extends Transfer {
  /** The servers that the user has allowed. No other is contacted. */
  access?: readonly Access[];
  /** The model is wanted for an estimate: no server is contacted, and no GPU is needed. */
  estimateOnly?: boolean;
  /** The command runs GGUF models in a native llama-server. */
  llamaServer?: boolean;
  /** Has llama.cpp take a software GPU for a real one, to test its WebGPU back end. */
  allowsSoftwareGpu?: boolean;
  /** Told what the engine is doing or waiting for. */
  onStatus?: (text: string) => void;
  /** Told of weights that must be read to find their pin. */
  onBytes?: AddProgress;
}

export interface ResolvedModel {
  /** With its pin, and with its quantisation in its name if it got one by default. */
  source: ModelSource;
  /** Known before the download, so that an experiment can be refused in time. */
  capabilities: Capabilities;
  /** What is known before loading. It has `gpu` if the model runs on this browser's GPU. */
  report: Partial<EngineReport>;
  /** What a reader of the results should know of this model. */
  notes: string[];
  /** For estimates. It may be approximate. */
  tokenizer(context: number): Promise<TokenCounter>;
  bytesToDownload(): Promise<number>;
  load(options: LoadOptions): Promise<LoadedModel>;
}

export interface Capabilities {
  /** Null where the model takes no prompts of that kind. */
  chat: PromptSupport | null;
  plain: PromptSupport | null;
  /** It takes a system message. */
  systemRole: boolean;
  /** It continues a reply that the prompt has begun. */
  prefill: boolean;
  /** It scores a prompt's own tokens. */
  cloze: boolean;
  countsTokens: boolean;
  /** The pin changes whenever the weights do, so runs can share cached answers without checking them. */
  pinsWeights: boolean;
}

export interface PromptSupport {
  probabilities: boolean;
  temperature: boolean;
}

export const ALL_CAPABILITIES: Capabilities = {
  chat: { probabilities: true, temperature: true },
  plain: { probabilities: true, temperature: true },
  systemRole: true,
  prefill: true,
  cloze: true,
  countsTokens: true,
  pinsWeights: true,
};

export interface TokenCounter {
  encoder: { encodePrompt(prompt: Prompt): Int32Array; render(prompt: Prompt): string };
  context: number;
}

/** The tokens in a model's first GPU pass: few enough for laptop GPUs that are known to lose the device at 256. */
export const FIRST_CHUNK = 64;

/** None of these changes a reply. An engine ignores those that mean nothing to it. */
export interface Tuning {
  /** False computes every prompt whole. */
  reuse: boolean;
  /** False computes one sequence at a time. Default true. */
  batch?: boolean;
  /** A cap on the tokens in one pass, for a GPU that has failed at larger ones. */
  largestChunk?: number;
  /** How many threads compute on the processor, for the benchmark. */
  threads?: number;
  /** False leaves a known race in a GPU kernel, to test that the self-check finds it. Default true. */
  mergeBarrier?: boolean;
}

export interface LoadOptions extends Tuning {
  /** The context wanted. The model may allow less. */
  context: number;
  onProgress?: (progress: LoadProgress) => void;
  /** Called as each GPU pass starts. */
  onPass?: (tokens: number) => void;
}

export type LoadProgress = { stage: "downloading"; bytes: number; total: number } | { stage: "loading" | "checking" };

/** The progress of resolving a model and then loading it. A download's `total` is null where it is not known. */
export type ModelProgress =
  { stage: "downloading"; bytes: number; total: number | null } | { stage: "loading" | "checking" };

export interface LoadedModel {
  /** It yields a reply only once the reply can be trusted, and otherwise throws `GpuFault`. */
  model: Model;
  /** What loading has added to the resolved model's report. */
  report?: Partial<EngineReport>;
  /** How far the model's arithmetic can move the gap between two logits, where that was measured. */
  noise?: number;
  /** Some of its replies may be wrong on this device, so no other run may use them. */
  isUnreliable?: boolean;
  /** For the benchmark: the GPU memory in use, and the same model through its library's public API. */
  benchmark?: { gpuBytes(): number; publicApi: Model };
  close(): Promise<void>;
}

export interface PromptRenderer {
  render: (prompt: Prompt) => string;
  /** Why `render` does not use the model's own chat template, or null if it does. */
  problem: string | null;
}

/** An engine's weights in this browser. */
export interface StoredFiles {
  list(site: Site): Promise<StoredModel[]>;
  /** Fetches all of a model without loading it. Files that have arrived are kept if it is cancelled. */
  download(name: string, transfer: Transfer, onProgress: DownloadProgress): Promise<void>;
  /**
   * Reads the user's own weights as they are now, from `files` if a folder has just been chosen. Returns the model's
   * name, which has its quantisation if it got one by default.
   */
  add(name: string, files: File[] | undefined, site: Site, onProgress: AddProgress): Promise<string>;
  delete(name: string, site: Site): Promise<void>;
  /** The models that `list` leaves out because their records are damaged, each with what is left of its record. */
  listDamaged(): Promise<{ name: string; record: string }[]>;
}

export type DownloadProgress = (bytes: number, total: number) => void;

/** The bytes of weights read so far. They have a total once they are being quantised. */
export type AddProgress = (bytes: number, total?: number) => void;

export interface StoredModel {
  name: string;
  /** How many bytes of its weights have been fetched, and how many there are. */
  bytes: number;
  total: number;
  /** The space that they take, which is less once they are quantised. */
  storedBytes: number;
}

export function engineFor(engines: readonly Engine[], source: ModelSource): Engine {
  const engine = engines.find((candidate) => candidate.accepts(source));
  if (!engine) throw new Error(`No engine can run ${source.name}.`);
  return engine;
}
