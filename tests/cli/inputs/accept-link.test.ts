import { expect, onTestFinished, test, vi } from "vitest";
import { formatLink } from "../../../src/cli/flags/link-flags.ts";
import { acceptLink } from "../../../src/cli/inputs/accept-link.ts";
import { readDatasets } from "../../../src/cli/inputs/read-datasets.ts";
import { readRunSource } from "../../../src/cli/inputs/read-run-source.ts";
import { parseExperiment } from "../../../src/experiment/schema.ts";
import { readLink } from "../../../src/links/read-link.ts";
import { listRequiredDownloads } from "../../../src/links/required-downloads.ts";
import { findDataset } from "../../../src/session/find-dataset.ts";
import { toJsonLines } from "../../support/json-lines.ts";
import { sharedRun } from "../../support/links.ts";
import { questions } from "../../support/runs.ts";
import { scratchFolder } from "../../support/scratch.ts";

const scratch = scratchFolder();
const content = toJsonLines(questions(6));

async function accept(given, flags = {}, answer = null, allowed = {}) {
  const link = await readLink((await (await sharedRun({ methods: ["standard"], ...given })).link(allowed)).hash);
  const told = [];
  const network = { download: vi.fn(async () => new Blob([content])), onProgress() {} };
  const prompter = {
    tell: (text) => told.push(text),
    ask: answer && (async (question) => (told.push(question), answer)),
  };
  const accepted = await acceptLink(link, flags, network, prompter).catch((error) => ({ error: error.message }));
  return { ...accepted, told: told.join("\n"), downloads: network.download.mock.calls.length };
}

test("no host is contacted before the user has agreed", async () => {
  const remote = { source: "https://data.example/quiz.jsonl" };
  expect(await accept(remote)).toMatchObject({
    error: expect.stringMatching(/needs data.example.*--yes/),
    downloads: 0,
  });
  expect(await accept(remote, {}, "n")).toMatchObject({
    told: expect.stringMatching(
      /sender's claim[^]*100\.0%[^]*\(6 questions, under 1 MB\): data.example[^]*Contact data.example/,
    ),
    error: "Nothing was downloaded or run.",
    downloads: 0,
  });
  expect(await accept(remote, { split: "other" })).toMatchObject({
    error: expect.stringMatching(/--yes/),
    downloads: 0,
  });
  expect(await accept(remote, {}, "y")).toMatchObject({ downloads: 1 });
  expect(await accept(remote, { yes: true })).toMatchObject({ downloads: 1 });
});

test("a script needs no flag for built-in things, but a terminal is asked before a download", async () => {
  expect(await accept({ source: "sample" }, {}, "n")).not.toHaveProperty("error");
  expect(await accept({ source: "sample", name: "smollm2-135m" })).not.toHaveProperty("error");
  expect(await accept({ source: "sample", name: "smollm2-135m" }, {}, "n")).toHaveProperty("error");
});

test("an endpoint is agreed to like any host, or by typing it", async () => {
  const served = { source: "sample", name: "big", endpoint: "https://api.example/v1" };
  const withAddress = (given) => accept(given, {}, null, { addresses: true });
  expect((await withAddress(served)).error).toMatch(/needs api.example/);
  expect((await withAddress({ ...served, endpoint: "https://api.example/v1/models/models" })).error).toMatch(
    /needs api.example/,
  );
  expect((await accept(served, { yes: true })).error).toMatch(/was left out. Give it with --endpoint/);
  expect(await accept(served, { endpoint: "https://api.example" })).not.toHaveProperty("error");
});

test("a file that only the link names is not read, even where it exists", async () => {
  const source = scratch("private.jsonl", content);
  expect(await accept({ source })).toMatchObject({ sets: [], paths: [] });
  expect(await accept({ source }, { demosSplit: "train", answerAs: "from-0" })).toMatchObject({ sets: [], paths: [] });
  expect(await accept({ source }, {}, null, { questions: true })).toMatchObject({
    sets: [{ questions: questions(6) }],
    paths: [],
  });
});

test("a model folder that only the link names is not served", async () => {
  expect(await accept({ source: "sample", name: "./public" }, { yes: true })).toMatchObject({ customModels: [] });
  expect(await accept({ source: "sample", name: "src/cli" }, { yes: true })).toMatchObject({
    customModels: [{ source: { kind: "hub" }, folder: undefined }],
  });
  expect(
    await accept({ source: "sample", name: "./practice" }, { model: ["public/models/practice"], yes: true }),
  ).toMatchObject({
    experiment: { models: [{ name: "./practice", pin: null }] },
    customModels: [{ folder: expect.stringMatching(/practice$/) }],
  });
});

test("the file that the user gives is checked by its questions, in whatever format", async () => {
  const rows = questions(6).map(({ id, stem, options, gold }) => [id, stem, ...options, "ABCD"[gold]].join(";"));
  const saved = scratch("saved.csv", ["id;question;A;B;C;D;answer", ...rows].join("\r\n"));
  expect(await accept({}, { dataset: [saved] })).toMatchObject({
    experiment: { datasets: [{ source: "quiz.csv" }] },
    sets: [{ questions: questions(6) }],
  });
  const other = scratch("other.jsonl", toJsonLines(questions(5)));
  expect((await accept({}, { dataset: [other] })).error).toMatch(
    /5 questions in other.jsonl are not those of the link's quiz.csv/,
  );
});

test("the printed link holds the user's questions only when asked, and can be read from a file", async () => {
  const { link } = await sharedRun({ methods: ["standard"] });
  const printed = async (flags) =>
    (await formatLink({ publicAddress: "https://example.org/w/", ...flags }, link)).join("\n");
  const setIn = async (text) => (await readRunSource(scratch("link.txt", text))).link.sets[0].questions;
  expect(await printed({})).toMatch(/by a hash.*--link-questions.*\nLink: https:\/\/example.org\/w\/#\/link\/2\//);
  expect(await setIn(await printed({}))).toBeUndefined();
  expect(await setIn(await printed({ linkQuestions: true }))).toEqual(questions(6));
});

test("the path of a missing pinned file is removed from the experiment", async () => {
  const gone = (name) => ({ source: `/no/such/folder/${name}`, pin: name });
  const given = parseExperiment({ datasets: [{ ...gone("quiz.csv"), demos: gone("train.csv") }] });
  const { experiment } = await readDatasets(given, { questions: ".", demos: "." }, null);
  expect(experiment.datasets).toMatchObject([
    { source: "quiz.csv", pin: "quiz.csv", demos: { source: "train.csv", pin: "train.csv" } },
  ]);
});

test("a stored set of the user's does not go to a server under a public name", async () => {
  const link = await readLink((await (await sharedRun({ endpoint: "https://api.example/v1" })).link()).hash);
  const { reference } = link.sets[0];
  const store = { listDatasets: async () => [{ reference }], getQuestions: async () => questions(6) };
  const site = { base: "https://winnow.example/", relay: null };
  const find = (source, goesToServer) =>
    findDataset({ source, pin: reference.pin }, "questions", { store, site, goesToServer, onProgress() {} });
  vi.stubGlobal("fetch", async () => new Response(toJsonLines(questions(5))));
  onTestFinished(() => vi.unstubAllGlobals());

  await expect(find("https://data.example/public.jsonl", true)).rejects.toThrow(/has changed/);
  expect((await find("https://data.example/public.jsonl", false)).questions).toEqual(questions(6));
  expect((await find("renamed.csv", true)).questions).toEqual(questions(6));
  const present = { models: new Set(), pins: new Set([reference.pin]) };
  expect(listRequiredDownloads(link, link.experiment, [], present)[1].from).toBe("a file of yours");
});
