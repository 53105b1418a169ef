import { execFileSync } from "node:child_process";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";

export default async function setup() {
  // In a process of its own: Vitest's NODE_ENV would make this a development build.
  execFileSync(process.execPath, ["bin/build.js"], { stdio: "inherit", env: { ...process.env, NODE_ENV: undefined } });
  await findOrInstallBrowser();
}
