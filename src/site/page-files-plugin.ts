// Lets the library use the built page's worker and models, so that the package holds them once.
import { readdir, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import type { Plugin } from "vite";
import { HASHED_FOLDER } from "./release.ts";

const MODULE = "virtual:page-files";

/** Names each file as `new URL("literal", import.meta.url)`, which is the form that an app's bundler follows. */
export function pageFiles(): Plugin {
  return {
    name: "page-files",
    apply: (_, { isSsrBuild }) => isSsrBuild === true,
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    async load(id) {
      if (id !== `\0${MODULE}`) return null;
      const { root, build } = this.environment.config;
      const page = resolve(root, build.outDir, "../page");
      const urlOf = (path: string): string => `new URL(${JSON.stringify(`../page/${path}`)}, import.meta.url)`;
      const worker = (await readdir(join(page, HASHED_FOLDER))).find((name) => name.startsWith("evaluator-"));
      if (!worker) throw new Error(`${page} has no worker. Build the page before the library.`);
      const files = [];
      for (const name of (await readdir(join(page, "models"), { recursive: true })).sort()) {
        const path = `models/${name.replaceAll(sep, "/")}`;
        if ((await stat(join(page, path))).isFile()) files.push(`${JSON.stringify(path)}: ${urlOf(path)}.href`);
      }
      return `export const startWorker = () => new Worker(${urlOf(HASHED_FOLDER + worker)}, { type: "module" });
        export const modelFiles = () => ({ ${files.join(", ")} });`;
    },
  };
}
