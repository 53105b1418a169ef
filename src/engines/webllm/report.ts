import type { ChatTemplate } from "./tokenizer/chat-template.ts";
import type { BarrierStatus } from "./runtime/merge-barrier.ts";
import type { SelfCheck } from "./runtime/self-check.ts";
import type { Strategy } from "./runtime/choose-strategy.ts";

/** How a model was really run. It goes into the run file. */
export interface ModelReport {
  name: string;
  /** Whether its library is one of Winnow's own. */
  builtIn: boolean;
  /** SHA-256 of the compiled library. */
  library: string;
  template: ChatTemplate["source"];
  systemRole: boolean;
  context: number;
  /** The sliding window of some of its layers, if that is shorter than the context. */
  slidingWindow?: number;
  mergeBarrier: BarrierStatus;
  selfCheck: SelfCheck;
  strategy: Strategy;
}
