// Node 20 cannot run TypeScript, so Vite does.
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

await runnerImport(fileURLToPath(new URL("main.ts", import.meta.url)));
