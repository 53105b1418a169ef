import { defineConfig, type Plugin, type Rolldown } from "vite";
import { licences } from "./src/site/licences-plugin.ts";
import { fasterLlamaCpp } from "./src/site/llama-cpp/plugin.ts";
import { pageFiles } from "./src/site/page-files-plugin.ts";
import { staticSite, zodWithoutEval } from "./src/site/vite-plugins.ts";

const { collect: collectLicences, write: writeLicences } = licences();

const ONLY_THE_DRIVER_LOADS = /\/src\/(worker\/(driver\/|run-prediction)|session\/progress-text)/;
/** What the first view imports would otherwise be some 40 files, which compress far worse than two. The driver has no `ui`. */
const FIRST_VIEW_CHUNKS: Rolldown.CodeSplittingGroup[] = [
  {
    name: "shared",
    tags: ["$initial"],
    test: (id) => !/\/src\/ui\/|\.html/.test(id) && !ONLY_THE_DRIVER_LOADS.test(id),
  },
  { name: "ui", tags: ["$initial"], test: /\/src\/ui\// },
];
/** The same for what the first view asks of its worker. Each takes along what it imports. */
const WORKER_CHUNKS: Rolldown.CodeSplittingGroup[] = [
  { name: "start", tags: ["$initial"], test: /\/(src|node_modules)\// },
  {
    name: "lists",
    test: /\/src\/(worker\/service\/(datasets|models|runs)|engines\/(catalogue\/webllm-models|webllm\/downloads\/stored-models)|datasets\/files\/(open-text-file|json\/read-json))\.ts$/,
  },
];

const MLC_MODELS = "https://huggingface.co/mlc-ai/";

function inlineModelList(): Plugin {
  return {
    name: "inline-model-list",
    async load(id) {
      if (!id.endsWith("/src/engines/catalogue/webllm-models.ts")) return null;
      const { TEXT_MODELS } = await import("./src/engines/catalogue/webllm-models.ts");
      // The first view loads this list, so what can be derived is left out.
      const short = TEXT_MODELS.map((record) => ({
        ...record,
        model: record.model === MLC_MODELS + record.model_id ? undefined : record.model,
        low_resource_required: undefined,
      }));
      return `export const TEXT_MODELS = ${JSON.stringify(short)}.map((record) => ({ model: "${MLC_MODELS}" + record.model_id, ...record }));`;
    },
  };
}

/** Builds the page, or with `--ssr` the command and the library. `bin/build.js` runs both. */
export default defineConfig(({ isSsrBuild }) => ({
  // Relative addresses, so that the page works from any folder of any static host.
  base: "./",
  plugins: [inlineModelList(), zodWithoutEval(), writeLicences, staticSite(), pageFiles()],
  // Winnow changes how comlink sends errors, which must not affect an app that uses comlink too.
  ssr: { noExternal: ["comlink"] },
  worker: {
    format: "es",
    rolldownOptions: { output: { codeSplitting: { groups: WORKER_CHUNKS } } },
    plugins: () => [inlineModelList(), zodWithoutEval(), fasterLlamaCpp(), collectLicences()],
  },
  build: isSsrBuild
    ? {
        target: "node20",
        copyPublicDir: false,
        rolldownOptions: { input: ["src/cli/main.ts", "src/index.ts", "src/browser.ts", "src/library/node-only.ts"] },
      }
    : {
        // WebLLM is one 6 MB module. Only workers load it, on demand.
        chunkSizeWarningLimit: 7000,
        // Every browser that can run a model has module preloading.
        modulePreload: { polyfill: false },
        rolldownOptions: {
          input: ["index.html", "driver.html"],
          output: { codeSplitting: { groups: FIRST_VIEW_CHUNKS } },
        },
      },
}));
