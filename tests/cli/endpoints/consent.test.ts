import { expect, test } from "vitest";
import { confirmServers, confirmUnencryptedKey } from "../../../src/cli/endpoints/consent.ts";
import { parseExperiment } from "../../../src/experiment/schema.ts";

const SCRIPT = { ask: null };
const answering = (answer) => ({ ask: async () => answer });
const endpoint = "https://api.example/v1";

test("a file's server needs a yes, or its address typed", async () => {
  const experiment = parseExperiment({ models: [{ name: "big", endpoint }] });
  await expect(confirmServers(experiment, {}, answering(""))).rejects.toThrow("Nothing was sent");
  await expect(confirmServers(experiment, { endpoint: "https://other.example" }, SCRIPT)).rejects.toThrow(endpoint);
  await confirmServers(experiment, {}, answering("y"));
  await confirmServers(experiment, { endpoint }, SCRIPT);
});

test.each([
  ["http://gpu-box.example:8000", "key", true],
  ["http://127.0.0.1.example", "key", true],
  ["http://gpu-box.example:8000", "", false],
  [endpoint, "key", false],
  ["http://localhost:8080", "key", false],
  ["http://[::1]:8080", "key", false],
])("%s with the key %j is asked about: %s", async (endpoint, key, isAsked) => {
  const refused = await confirmUnencryptedKey({ endpoint }, key, SCRIPT).then(
    () => false,
    () => true,
  );
  expect(refused).toBe(isAsked);
});
