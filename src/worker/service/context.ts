import type { RunContext } from "../../session/context.ts";

/** The first argument of every function of the service. Its `signal` aborts when the page stops this worker's run. */
export type ServiceContext = Pick<RunContext, "engines" | "store" | "site" | "signal" | "pauses" | "heartbeat">;
