import { readFileSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { openHeadless } from "../../src/cli/browser/headless.ts";
import { BUILDS } from "./builds.ts";
import { scratchFolder } from "./scratch.ts";

/**
 * One headless browser and profile for all of a file's tests, as the command has them. `options` are those of
 * `openHeadless`. The result's `runFile` runs an experiment and returns its run file, with the prompts.
 */
export function sharedBrowser({ engine = "webllm", ...options } = {}) {
  const scratch = scratchFolder();
  const shared = {
    headless: null,
    async runFile(experiment, runOptions = {}, sets = []) {
      const { id } = await shared.headless.run(experiment, sets, { withPrompts: true, ...runOptions });
      await shared.headless.save(id, scratch("run.json"));
      return JSON.parse(readFileSync(scratch("run.json"), "utf8"));
    },
  };
  beforeAll(async () => {
    const page = `${BUILDS[engine]}/page`;
    shared.headless = await openHeadless({ page, profile: scratch("profile"), onProgress() {}, ...options });
  });
  afterAll(() => shared.headless?.close());
  return shared;
}
