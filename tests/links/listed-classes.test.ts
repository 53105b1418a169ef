import { expect, test } from "vitest";
import { acceptLink } from "../../src/cli/inputs/accept-link.ts";
import { readLink } from "../../src/links/read-link.ts";
import { classifier, classQuestions, classRows } from "../support/classification.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { sharedRun, textInside } from "../support/links.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const rows = classRows(2, 3);
const classes = [{ name: "kind_1", description: "a secret" }, { name: "kind_0" }];
const SOURCES = ["set.jsonl", "https://data.example/set.jsonl"];

async function share(source, given = rows) {
  const scored = await classQuestions(given, classes);
  const { run, link } = await sharedRun({ scored, source, model: classifier(), methods: ["standard"], limit: 6 });
  run.experiment.datasets[0].classes = classes;
  return { run, link, scored };
}

test.each(SOURCES)("the classes listed for %s travel only with the questions", async (source) => {
  const { run, link } = await share(source);
  const [spec] = run.experiment.datasets;
  spec.demos = { source, pin: spec.pin, classes };
  const [bare, full] = [await link(), await link({ questions: true })];
  expect(textInside(bare.hash)).not.toMatch(/kind_|secret/);
  expect([bare.left.at(-1), full.inside.at(-1)]).toEqual(["your list of classes", "your list of classes"]);
  const { sets } = await readLink(full.hash);
  expect(sets.map(({ reference, classesHash }) => [reference.classes, classesHash])).toEqual([
    [classes, undefined],
    [classes, undefined],
  ]);
});

test("the classes stay out with questions that do not fit", async () => {
  const { link } = await share("set.jsonl", classRows(2, 300, "Long ".repeat(200)));
  expect(textInside((await link({ questions: true })).hash)).not.toMatch(/kind_|secret/);
});

test.each(SOURCES)("a visitor reads %s with the same classes, and is told of missing or other ones", async (source) => {
  const { run, link, scored } = await share(source);
  const sent = await readLink((await link()).hash);
  const dataset = source === "set.jsonl" ? [scratch(source, toJsonLines(rows))] : undefined;
  const network = { download: async () => new Blob([toJsonLines(rows)]), onProgress() {} };
  const accept = (classes) => acceptLink(sent, { dataset, classes, yes: true }, network, { tell() {} });
  expect(await accept(classes)).toMatchObject({
    experiment: { datasets: [{ classes, pin: run.experiment.datasets[0].pin }] },
    sets: [{ questions: scored }],
  });
  await expect(accept(undefined)).rejects.toThrow(/not in the link.*--classes FILE/);
  await expect(accept(classes.toReversed())).rejects.toThrow(/not the classes|list of classes/);
});
