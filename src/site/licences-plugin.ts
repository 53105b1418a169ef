// Lists the licences of the page's libraries. Vite's `build.license` omits those that only workers import.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Plugin } from "vite";

const FILE = "licences.md";

/** Add `collect` to each worker's build, and `write` to the page's build, which ends last. */
export function licences(): { collect: () => Plugin; write: Plugin } {
  const folders = new Set<string>();
  function add(modules: Iterable<string>): void {
    for (const id of modules) {
      const folder = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
      if (folder) folders.add(folder);
    }
  }
  return {
    collect: () => ({
      name: "collect-licences",
      generateBundle() {
        add(this.getModuleIds());
      },
    }),
    write: {
      name: "write-licences",
      apply: (_, { command, isSsrBuild }) => command === "build" && !isSsrBuild,
      async generateBundle() {
        add(this.getModuleIds());
        const notices = await Promise.all([...folders].sort().map(readNotice));
        const source = ["# Packages in this page\n", ...new Set(notices)].join("\n");
        this.emitFile({ type: "asset", fileName: FILE, source });
      },
    },
  };
}

async function readNotice(folder: string): Promise<string> {
  const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  const { name, version, license } = JSON.parse(await read("package.json")) as Record<string, string | undefined>;
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = await Promise.all(files.sort().map(read));
  return [`## ${name} ${version} (${license ?? "see its source"})`, ...texts.map((text) => text.trim()), ""].join(
    "\n\n",
  );
}
