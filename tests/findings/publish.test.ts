import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { publish } from "../../tools/findings/publish.ts";
import { fakeModel, optionsIn } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { standInRun } from "../support/study.ts";

const scratch = scratchFolder();
const BASE = { models: ["./tiny-Q8_0.gguf"], datasets: ["commonsenseqa"], shots: [0], limit: 20 };
let studies = 0;

/** A repository that holds these experiments, and the paths of their run files. */
async function study(experiments, model, edit = (run) => run) {
  vi.spyOn(console, "log").mockImplementation(() => undefined);
  const root = scratch(`study-${++studies}`);
  for (const folder of ["docs", "findings/experiments"]) mkdirSync(`${root}/${folder}`, { recursive: true });
  for (const page of ["README.md", "docs/findings.md"]) cpSync(page, `${root}/${page}`);
  const runFiles = [];
  for (const [name, settings] of Object.entries(experiments)) {
    const experiment = { ...BASE, ...settings };
    writeFileSync(`${root}/findings/experiments/${name}.json`, JSON.stringify(experiment));
    const run = await standInRun(experiment, model);
    edit(run);
    runFiles.push(`${root}/${name}.run.json`);
    writeFileSync(runFiles.at(-1), JSON.stringify(run));
  }
  return { root, runFiles, read: (path) => readFileSync(`${root}/${path}`, "utf8") };
}

/** Right exactly when `knows` holds for the number of options shown and the question's number. */
function modelThat(knows, context?) {
  return fakeModel({
    context,
    weigh(text, _, prompt) {
      const options = optionsIn(prompt);
      const number = Number(/right q(\d+)/.exec(options.join())?.[1]);
      return text.startsWith("right q") ? (knows(options.length, number, prompt) ? 9 : 0.1) : 1;
    },
  });
}

const COMMONSENSE = {
  "commonsenseqa-5-10": { methods: ["standard", "sede", "debias"], options: [5, 10] },
  "commonsenseqa-20": { methods: ["standard", "sede"], options: [20] },
};

test("a model that fails only with 20 options confirms the claims about options", async () => {
  const { root, runFiles, read } = await study(
    COMMONSENSE,
    modelThat((options) => options < 20),
  );
  expect(await publish(root, runFiles)).toEqual([
    expect.stringMatching(
      /^Accuracy falls .* Confirmed in 1 of 2 .* 100.0 points below its accuracy with 5 options \(5 to 20/,
    ),
    expect.stringMatching(
      /^SEDE beats Standard. Confirmed in 1 of 3 .* 100.0 points above Standard \(CommonsenseQA, 20 options/,
    ),
    expect.stringMatching(
      /^SEDE gains more .* Confirmed in 1 of 2 .* gain is 100.0 points above its gain with 5 options \(5 to 20/,
    ),
    expect.stringMatching(
      /^DEBIAS beats Standard. Not settled .* of 2 comparisons, 0 leaned its way and 0 the other.* DEBIAS scores level with Standard/,
    ),
  ]);
  // SEDE needs 19 contests for 20 options.
  expect(read("docs/findings.md")).toMatch(/2\. CommonsenseQA, 20 options +\| +20 \| +0.0%→100.0% \|.*\| +1.0→19.0 \|/);
  expect(read("README.md")).toMatch(/found on tiny-Q8_0.*“SEDE beats Standard.” \*\*Confirmed/s);
  expect(read("findings/results/commonsenseqa-20.json")).not.toMatch(/Stem|right q/);
});

test("a method that loses is contradicted, and comes before one that changes nothing and is not settled", async () => {
  const { root, runFiles } = await study(
    { "arc-easy": { datasets: ["arc-easy"], methods: ["standard", "eot", "sede"] } },
    modelThat((options) => options > 2),
  );
  expect(await publish(root, runFiles)).toEqual([
    expect.stringMatching(/^SEDE beats Standard. Contradicted: SEDE scores 100.0 points below Standard \(ARC-Easy/),
    expect.stringMatching(/^EoT beats Standard. Not settled at this size: EoT scores level with Standard \(ARC-Easy/),
  ]);
});

test.each([
  ["Confirmed", 3, () => false],
  ["Not settled at this size", 2, (prompt) => JSON.stringify(prompt).includes("Be brief")],
])("across wordings: %s, when the method is ahead with %i of 3", async (verdict, ahead, isEasy) => {
  const prompts = ["Be brief", "Be kind", "Be quick"].map((name) => ({ name, instruction: `${name}.` }));
  const { root, runFiles } = await study(
    { wordings: { methods: ["standard", "sede"], prompts } },
    modelThat((options, _, prompt) => options === 2 || isEasy(prompt)),
  );
  const [sentence] = await publish(root, runFiles);
  expect(sentence).toContain(`${verdict}: SEDE scores ${((100 * ahead) / 3).toFixed(1)} points above Standard`);
  expect(sentence).toContain(`ahead with ${ahead} of the 3 wordings`);
});

test("a baseline whose prompts are too long settles nothing", async () => {
  const { root, runFiles, read } = await study(
    { banking77: { methods: ["standard", "sede"], options: [20], limit: 3 } },
    modelThat(() => true, 300),
  );
  expect(await publish(root, runFiles)).toEqual([expect.stringMatching(/Not settled.*no question .* both ways/)]);
  expect(read("docs/findings.md")).toContain("–→100.0%");
});

test.each([
  ["does not add up", (run) => (run.rows[0].accuracy += 0.01)],
  ["no set of the catalogue", (run) => (run.experiment.datasets[0].source = "mine.csv")],
  ["Questions to ask: 20 in the experiment file, 21 in the run", (run) => (run.experiment.limit = 21)],
])("a run is refused, and nothing written: %s", async (message, edit) => {
  const { root, runFiles } = await study({ "commonsenseqa-20": { methods: ["standard", "sede"] } }, undefined, edit);
  await expect(publish(root, runFiles)).rejects.toThrow(message);
  expect(existsSync(`${root}/findings/results`)).toBe(false);
});
