import { expect, test } from "vitest";
import { checkReadableLabels } from "../../../src/engines/servers/readable-labels.ts";
import { questions } from "../../support/runs.ts";
import { mockServer } from "../../support/mock-server.ts";
import { connectTo } from "../../support/served-runs.ts";

const check = (prefill, labels) => () =>
  checkReadableLabels({ prompt: { kind: "chat", messages: [], prefill }, labels });

test("a server's labels must be the very next token", () => {
  for (const prefill of ["", "Answer: ("]) expect(check(prefill, ["1", "9"])).not.toThrow();
  expect(check("Answer:", ["a", "b"])).not.toThrow();
  expect(check("Answer:", ["1", "2"])).toThrow(/before a number that is usually a space/);
  expect(check("", ["1", "10"])).toThrow(/the label 10 may be several tokens/);
});

test("a run is refused with the prompt's name", async () => {
  const served = await connectTo(await mockServer(), { prompts: [{}, { labels: "I" }] });
  await expect(served.run()).rejects.toThrow(/cannot use the prompt “I”\. .* the label II may be several tokens/);
});

test("past 52 options SEDE runs, and Standard says why it cannot", async () => {
  const data = { scored: questions(2, { options: 53 }) };
  const served = await connectTo(await mockServer(), { methods: ["standard", "sede"], shots: 0, limit: 1 }, { data });
  const [standard, sede] = (await served.run()).arms;
  expect(standard).toMatchObject({ accuracy: null, outcomes: { "too-many-options": 1 } });
  expect(standard.items[0].error).toMatch(/a server lists only a few candidates/);
  expect(sede.outcomes).toEqual({ answered: 1 });
});
