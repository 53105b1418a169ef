// The part of the build that makes a static site of the page.
import { createHash } from "node:crypto";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { build, type Plugin } from "vite";
import { PAGE_POLICY } from "./content-security-policy.ts";
import { HASHED_FOLDER, type Release, RELEASE_TAG, SERVICE_WORKER } from "./release.ts";

/** No page asks for these. */
const NOT_KEPT = /^driver\.html$|\.md$|(^|\/)\./;

export function staticSite(): Plugin {
  let folders = { root: "", out: "" };
  return {
    name: "static-site",
    apply: (_, { command, isSsrBuild }) => command === "build" && !isSsrBuild,

    // A worker's name then tells the service worker which release's models and sets to give it.
    async config({ root = ".", publicDir }) {
      const id = idOf(await hashesIn(resolve(root, publicDir || "public")));
      return { worker: { rolldownOptions: { output: { entryFileNames: `${HASHED_FOLDER}[name]-[hash]-${id}.js` } } } };
    },
    configResolved({ root, build: { outDir } }) {
      folders = { root, out: resolve(root, outDir) };
    },

    // A policy binds only what follows it, and the encoding has to come first.
    transformIndexHtml: (html) =>
      html.replace(
        /<meta charset[^>]*>/,
        `$&\n    <meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}" />`,
      ),

    async writeBundle() {
      const files = await hashesIn(folders.out);
      const release = { id: idOf(files), files };
      const page = join(folders.out, "index.html");
      const tag = `<meta name="${RELEASE_TAG}" content="${release.id}" />`;
      await writeFile(page, (await readFile(page, "utf8")).replace("<title>", `${tag}\n    $&`));
      // Served from a branch, GitHub Pages would otherwise drop the files whose names start with an underscore.
      await writeFile(join(folders.out, ".nojekyll"), "");
      await buildServiceWorker(release, folders);
    },
  };
}

/** Zod tries `eval` to see whether it may, which a policy reports. It has to be told before any schema is made. */
export function zodWithoutEval(): Plugin {
  return {
    name: "zod-without-eval",
    apply: (_, { isSsrBuild }) => !isSsrBuild,
    transform: {
      filter: { id: /\/zod\/v4\/core\/core\.js$/ },
      handler: (code) => `${code}\nconfig({ jitless: true });`,
    },
  };
}

async function buildServiceWorker(release: Release, { root, out }: { root: string; out: string }): Promise<void> {
  await build({
    root,
    configFile: false,
    publicDir: false,
    logLevel: "error",
    define: { RELEASE: JSON.stringify(release) },
    build: {
      outDir: out,
      emptyOutDir: false,
      lib: { entry: "workers/service-worker.ts", formats: ["iife"], name: "offline", fileName: () => SERVICE_WORKER },
    },
  });
}

/** In order of path, which puts the scripts first: a page under way needs those most. */
async function hashesIn(folder: string): Promise<Release["files"]> {
  const paths = (await readdir(folder, { recursive: true })).map((path) => path.replaceAll(sep, "/"));
  const files: Release["files"] = {};
  for (const path of paths.sort()) {
    const file = join(folder, path);
    if (NOT_KEPT.test(path) || !(await stat(file)).isFile()) continue;
    const hash = createHash("sha256").update(await readFile(file));
    files[path] = `sha256-${hash.digest("base64")}`;
  }
  return files;
}

function idOf(files: Release["files"]): string {
  return createHash("sha256").update(JSON.stringify(files)).digest("hex").slice(0, 12);
}
