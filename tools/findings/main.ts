// `npm run findings -- NAME.run.json...`. With no file, it only rewrites the figures.
import { resolve } from "node:path";
import { messageOf } from "../../src/core/errors.ts";
import { publish } from "./publish.ts";

// npm runs a script in the repository's root, wherever it was typed.
const runFiles = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
try {
  console.log((await publish(".", runFiles)).join("\n"));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
