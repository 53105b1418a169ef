// Builds the page into dist/page and the command and the library into dist/node.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCE_FOLDERS = ["src", "workers", "public", "examples", "findings"];
const SOURCE_FILES = [
  "index.html",
  "driver.html",
  "vite.config.ts",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
];

/**
 * Builds unless the output was made from these very sources. Tests and benchmarks give `variant`, to build a copy
 * whose worker starts from another file and so can have other engines.
 * @param {{ evaluator: string, dist: string, sources: string[] }} [variant] paths from the repository's root
 * @returns {Promise<string>} the command's entry point
 */
export async function buildIfStale(variant) {
  const dist = join(ROOT, variant?.dist ?? "dist");
  const stamp = await sourceStamp([...SOURCE_FOLDERS, ...(variant?.sources ?? [])]);
  if (stamp !== (await builtStamp(dist))) {
    console.error("Building Winnow...");
    // Built in another folder, so that two commands started together do not write over each other.
    const draft = `${dist}-${process.pid}`;
    try {
      const { build } = await import("vite");
      const worker = variant && { plugins: () => [replaceEvaluator(join(ROOT, variant.evaluator))] };
      await build({ root: ROOT, logLevel: "error", worker, build: { outDir: join(draft, "page") } });
      await build({ root: ROOT, logLevel: "error", build: { outDir: join(draft, "node"), ssr: true } });
      await writeFile(join(draft, "stamp"), stamp);
      if (stamp !== (await builtStamp(dist))) {
        await rm(dist, { recursive: true, force: true });
        await rename(draft, dist);
      }
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  return join(dist, "node", "main.js");
}

/**
 * @param {string} path
 * @returns {import("vite").Plugin}
 */
function replaceEvaluator(path) {
  return {
    name: "replace-evaluator",
    load: (id) => (id.endsWith("/workers/evaluator.ts") ? `import ${JSON.stringify(path)};` : null),
  };
}

/**
 * @param {string} dist
 * @returns {Promise<string | null>}
 */
async function builtStamp(dist) {
  const path = join(dist, "stamp");
  return existsSync(path) ? readFile(path, "utf8") : null;
}

/**
 * @param {string[]} folders
 * @returns {Promise<string>} a hash of every source's name, size and time of change
 */
async function sourceStamp(folders) {
  const paths = [...SOURCE_FILES];
  for (const folder of folders) {
    paths.push(...(await readdir(join(ROOT, folder), { recursive: true })).map((name) => join(folder, name)));
  }
  const hash = createHash("sha256");
  for (const path of paths.sort()) {
    const facts = await stat(join(ROOT, path)).catch(() => null);
    hash.update(`${path} ${facts?.size} ${facts?.mtimeMs}\n`);
  }
  return hash.digest("hex");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildIfStale();
