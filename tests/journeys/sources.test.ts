import { afterAll, describe, expect, test, vi } from "vitest";
import { createCommandNetwork } from "../../src/cli/download.ts";
import { openRemote } from "../../src/datasets/sources/open-dataset.ts";
import { rawFileUrl, parseSource } from "../../src/datasets/sources/parse-source.ts";
import { fileOf, HAS_DATA, openFiles } from "../support/datasets.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { arc, csqa, GSM8K_MC, publishers, SUMS } from "../support/publishers.ts";
import { questions } from "../support/runs.ts";

const { files, requested, env } = await publishers();
for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
afterAll(() => vi.unstubAllEnvs());

const progress = [];
const network = createCommandNetwork("public", (event) => progress.push(event));
const open = (source, more = {}, role = "questions") =>
  openRemote({ ...parseSource(source), pin: null, ...more }, role, network);

describe.skipIf(!HAS_DATA)("the catalogue's real files (skipped without ../shared/data)", () => {
  test.each([
    ["arc-challenge", {}, 1172, "train", 1119],
    ["commonsenseqa", {}, 1221, "train", 9741],
    ["aqua", {}, 254, "dev", 254],
    ["gsm8k-mc", {}, SUMS.length, "train", 3000],
    ["gsm8k", {}, 1319, "train", 500],
  ])("%s %j has %i questions, and its examples are in %s", async (name, more, count, split, examples) => {
    const { summary } = await open(name, more);
    expect(summary).toMatchObject({ checkUp: { questions: count, leftOut: 0 }, demos: { source: name, split } });
    expect((await openRemote(summary.demos, "demos", network)).questions).toHaveLength(examples);
  });

  test.each([
    ["arc-easy", {}, 2376],
    ["mmlu:high_school_mathematics", { split: "validation" }, 29],
    ["mmlu:machine_learning", { split: "dev" }, 5],
    ["nq-10", {}, 10],
    ["nq-20", {}, 200],
  ])("%s %j has %i questions", async (name, more, count) => {
    expect((await open(name, more)).questions).toHaveLength(count);
  });

  test("a download that fails or breaks off is tried again, with progress", async () => {
    const path = arc("ARC-Challenge/test");
    const whole = files.get(path);
    const replies = [
      (response) => response.writeHead(503).end(),
      (response) =>
        response
          .writeHead(200, { "Content-Length": whole.length })
          .write(whole.subarray(0, 999), () => response.destroy()),
      (response) => response.end(whole),
    ];
    files.set(path, (response) => replies.shift()(response));
    expect((await open("arc-challenge")).questions).toHaveLength(1172);
    expect(requested).toEqual([path, path, path]);
    expect(progress.at(-1)).toMatchObject({ text: "Downloading ARC-Challenge (test): 0.2 MB", fraction: 1 });
  });

  test("another copy gives the same pin, and is named", async () => {
    const { pin } = (await open("commonsenseqa")).summary.reference;
    files.delete(csqa("validation"));
    const { summary } = await open("commonsenseqa", { pin });
    expect(summary.checkUp.notes).toEqual([expect.stringMatching(/usual address failed.*dev_rand_split.jsonl/)]);
  });

  test("an older revision of MMLU-Pro is refused by its checksum", async () => {
    await expect(open("mmlu-pro")).rejects.toThrow(/checksum differs[^]*Fetch https:.*test-00000-of-00001.parquet/);
  });
});

describe("the catalogue's stand-ins", () => {
  test("NQ-30's options are titled passages, and it has an instruction of its own", async () => {
    const { questions, summary } = await open("nq-30");
    expect(questions[1]).toMatchObject({ stem: "which page is number 1", gold: 0, options: { length: 30 } });
    expect(questions[1].options[29]).toBe("(Title: Page 30) This is page 30.");
    expect(summary.instruction).toMatch(/document that answers/);
  });

  test.each([10, 20, 30])("SWE-MC-%i is built from source files, and counts what it leaves out", async (size) => {
    const { questions, summary } = await open(`swe-mc-${size}`);
    expect(questions.map(({ options }) => options.length)).toEqual(Array(4).fill(size));
    expect(questions.map(({ options, gold }) => options[gold].match(/step_\d+/)[0])).toEqual([
      "step_7",
      "step_20",
      "step_33",
      "step_2",
    ]);
    expect(summary.checkUp.notes.filter((note) => note.startsWith("Left out, because"))).toHaveLength(4);
  });

  test("GSM8K-MC falls back on the re-upload, and says which file to fetch when that fails too", async () => {
    const { pin } = (await open("gsm8k-mc")).summary.reference;
    files.delete(GSM8K_MC);
    await expect(open("gsm8k-mc")).rejects.toThrow(
      /Fetch https:.*data.tar.gz.*drop it.*--dataset data.tar.gz --sheet gsm8k-mc\/test.jsonl/,
    );
    files.set(
      "huggingface.co/datasets/guipenedo/gsm8k-mc/resolve/fca1f0a07ad5b0c21fd67fcaec8532a37d9063e2/test.jsonl",
      toJsonLines(SUMS),
    );
    expect((await open("gsm8k-mc", { pin })).questions[2]).toMatchObject({ options: ["2", "3", "2.5", "-1"], gold: 1 });
  });

  test.each([
    ["mmlu:anatomie", {}, /no config "anatomie". Did you mean "anatomy"/],
    ["aqua", { split: "tset" }, /no split "tset". Did you mean "test"/],
    ["nq-30", { pin: "0000" }, /has changed since/],
  ])("%s %j is refused by name", (name, more, message) => expect(open(name, more)).rejects.toThrow(message));
});

describe("a dataset on Hugging Face", () => {
  const API = "huggingface.co/api/datasets/someone/quiz";
  const shard = (path, records) => {
    files.set(`${API}/parquet/${path}`, toJsonLines(records));
    return `https://${API}/parquet/${path}`;
  };
  const all = questions(6);

  test("is read shard by shard, once its config is named", async () => {
    files.set(API, JSON.stringify({ sha: "abc" }));
    const easy = { test: [shard("easy/test/0", all.slice(0, 2)), shard("easy/test/1", all.slice(2))], train: [] };
    files.set(`${API}/parquet`, JSON.stringify({ easy, hard: { test: [] } }));
    await expect(open("hf:someone/quiz")).rejects.toThrow(/several configs. --config takes "easy", "hard"/);
    expect(await open("hf:someone/quiz:easy")).toMatchObject({
      questions: all,
      summary: { reference: { config: "easy", split: "test" }, demos: { config: "easy", split: "train" } },
    });
  });

  test("is read from its own files where the Hub has not converted it", async () => {
    const siblings = ["README.md", "data/my train.jsonl", "data/my validation.jsonl"].map((rfilename) => ({
      rfilename,
    }));
    files.set(API, JSON.stringify({ sha: "abc", siblings }));
    files.set("huggingface.co/datasets/someone/quiz/resolve/abc/data/my%20validation.jsonl", toJsonLines(all));
    expect((await open("https://huggingface.co/datasets/someone/quiz")).questions).toEqual(all);
  });

  test.each([
    [JSON.stringify({ gated: "manual" }), /it is gated.*Accept its terms/],
    [401, /no public dataset of that name/],
  ])("that answers %s is named as such", async (reply, message) => {
    files.set(API, reply);
    await expect(open("hf:someone/quiz")).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });
});

describe("an address", () => {
  test.each([
    ["<!DOCTYPE html><html><body>Sign in</body></html>", /HTML|web page/],
    [`version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12\n`, /LFS pointer/],
    [403, /gated or private/],
    [404, /nothing at/],
    [
      (response) => response.writeHead(200, { "Content-Length": 2 ** 30 }).write("a"),
      /larger than the limit of 256 MB/,
    ],
  ])("with reply %# is refused by its cause", async (reply, message) => {
    files.set("quiz.example/set.csv", reply);
    await expect(open("https://quiz.example/set.csv")).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["https://github.com/a/b/blob/main/data/q.csv?plain=1", "https://raw.githubusercontent.com/a/b/main/data/q.csv"],
    [
      "https://docs.google.com/spreadsheets/d/1a-B/edit?usp=sharing#gid=7",
      "https://docs.google.com/spreadsheets/d/1a-B/export?format=csv&gid=7",
    ],
    [
      "https://huggingface.co/datasets/a/b/blob/main/q.jsonl",
      "https://huggingface.co/datasets/a/b/resolve/main/q.jsonl",
    ],
    ["https://quiz.example/q.csv?key=1", "https://quiz.example/q.csv?key=1"],
  ])("%s is fetched as %s", (page, file) => expect(rawFileUrl(page)).toBe(file));
});

test("of several files, the shards of the scored split are read in order, and the training split gives examples", async () => {
  const all = questions(6);
  const picked = [
    fileOf("test-10.jsonl", all.slice(4)),
    fileOf("test-9.jsonl", all.slice(0, 4)),
    fileOf("train.jsonl", all),
    fileOf("README.md", "#"),
  ];
  expect(await openFiles(picked)).toMatchObject({ questions: all, summary: { demos: { split: "train" } } });
});

test("one shard of several is not taken for the whole set", async () => {
  const { summary } = await openFiles([fileOf("test-00000-of-00002.jsonl", questions(3))]);
  expect(summary.checkUp.notes).toEqual([expect.stringMatching(/only 1 of 2 shards/)]);
});
