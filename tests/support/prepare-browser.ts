import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { SCRIPTED_VARIANT } from "./builds.ts";

/** In a process of its own: Vitest's NODE_ENV would make this a development build. */
function build(variant?) {
  const script = `await (await import("./bin/build.js")).buildIfStale(${JSON.stringify(variant)})`;
  const env = { ...process.env, NODE_ENV: undefined };
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { env });
}

export default async function setup() {
  await Promise.all([build(), build(SCRIPTED_VARIANT), findOrInstallBrowser()]);
}
