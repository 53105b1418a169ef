// The engine that runs models on this browser's GPU. The first view loads this file, so the rest is loaded on demand.
import type { Engine } from "../engine.ts";

const resolver = (): Promise<typeof import("./resolve.ts")> => import("./resolve.ts");
const stored = (): Promise<typeof import("./downloads/stored-models.ts")> => import("./downloads/stored-models.ts");

export const webllm: Engine = {
  accepts: ({ endpoint }) => endpoint === undefined,
  async check({ name }) {
    await (await import("../catalogue/catalogue.ts")).getModelEntry(name);
  },
  resolve: async (...args) => (await resolver()).resolveModel(...args),
  promptRenderer: async (source, _, site) => (await import("./prompt-renderer.ts")).promptRenderer(source, site),
  files: {
    list: async (site) => (await stored()).listStoredModels(site),
    listDamaged: async () => (await import("../files/model-store.ts")).listDamagedModels(),
    download: async (...args) => (await resolver()).downloadModel(...args),
    async add(name, files, site, onProgress) {
      const { openCustomModel } = await import("./custom-models/open.ts");
      return (await openCustomModel(name, null, { site, files, onProgress })).name;
    },
    delete: async (...args) => (await stored()).deleteStoredModel(...args),
  },
};
