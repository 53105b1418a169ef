// The engine for servers with OpenAI's API. The first view loads this file, so the rest is loaded on demand.
import type { Engine } from "../engine.ts";

const resolver = (): Promise<typeof import("./resolve.ts")> => import("./resolve.ts");

export const openai: Engine = {
  accepts: ({ endpoint }) => endpoint !== undefined,
  check: async (...args) => (await resolver()).checkModel(...args),
  resolve: async (...args) => (await resolver()).resolveModel(...args),
  promptRenderer: async (source, report) => (await resolver()).promptRenderer(source, report),
};
