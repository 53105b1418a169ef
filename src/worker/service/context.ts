import type { DatasetRole } from "../../datasets/sources/splits.ts";
import type { RunContext } from "../../session/context.ts";
import type { QuestionExplorer } from "../question-explorer.ts";

/** The first argument of every function of the service. */
export interface ServiceContext extends Pick<RunContext, "engines" | "store" | "site" | "pauses" | "heartbeat"> {
  /** Aborts when the page stops this worker's run. */
  signal: AbortSignal;
  /** What the worker remembers between calls. */
  state: { imports: Partial<Record<DatasetRole, AbortController>>; explorer?: QuestionExplorer };
}
