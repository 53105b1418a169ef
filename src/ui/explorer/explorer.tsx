import { onDemand } from "../components/lazy-component.tsx";

/** A run's questions, and how each method decided them. */
export const Explorer = onDemand(async () => (await import("./question-explorer.tsx")).Questions);
