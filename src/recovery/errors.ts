export const STOPPED_EARLY = "The run was stopped before it began.";

/** The worker could not start, crashed or was killed. */
export class WorkerLost extends Error {}
