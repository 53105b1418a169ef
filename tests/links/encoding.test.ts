import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { range } from "../../src/core/lists.ts";
import { seededRandom } from "../../src/core/random.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { unpackAnswer } from "../../src/links/encoding/packed-answers.ts";
import { findLink, pack, unpack } from "../../src/links/encoding/url-hash.ts";
import { makeLink } from "../../src/links/make-link.ts";
import { publicAddress } from "../../src/links/public-address.ts";
import { readLink } from "../../src/links/read-link.ts";
import { compareWithLink } from "../../src/links/reproduction/compare-with-link.ts";
import { listRequiredDownloads } from "../../src/links/required-downloads.ts";
import { senderSections, senderNotes } from "../../src/links/sender-results.ts";
import { createReport } from "../../src/results/report/report.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { edited, erraticModel, linkAround, sharedRun, textInside } from "../support/links.ts";
import { holdsTimes, mangling } from "../support/property.ts";
import { questions } from "../support/runs.ts";

const small = await sharedRun({ repeats: 2 });
const { hash } = await small.link({ questions: true });
const shown = (sections) =>
  sections.map(({ heading, findings, columns, lines }) => [
    heading,
    findings,
    columns,
    lines.map(({ cells }) => cells),
  ]);

/** A run of four methods on ten options, with a seeded draw for each answer and for whether it was a near-tie. */
async function withRandomAnswers(count, given) {
  const shared = await sharedRun({ scored: questions(8, { options: 10 }), model: erraticModel(), ...given });
  const random = seededRandom("answers");
  shared.run.questions = questions(count, { options: 10 }).map((one) => ({ ...one, dataset: "questions" }));
  for (const arm of shared.run.arms) {
    arm.items = shared.run.questions.map(({ id, gold }, question) => {
      return { id, question, gold, answer: random.below(10), steps: [], flags: random.below(2) ? ["tie"] : [] };
    });
  }
  return shared;
}

test("200 questions of ten options, four methods and a long model name take under 2,000 characters", async () => {
  const name = "DeepSeek-R1-Distill-Llama-8B-q4f32_1-MLC";
  const { run, link } = await withRandomAnswers(200, { name, source: "mmlu-pro" });
  const demos = {
    source: "mmlu-pro",
    split: "validation",
    pin: run.environment.models[0].library.split("").reverse().join(""),
  };
  Object.assign(run.experiment.datasets[0], { split: "test", demos });
  const address = `https://a-rather-long-user-name.github.io/winnow-eval/${(await link()).hash}`;
  expect(address.length).toBeLessThan(2000);
  const { answers } = await readLink(address);
  expect(answers.map((text) => range(200).map((place) => unpackAnswer(text, place).choice - 1))).toEqual(
    run.arms.map(({ items }) => items.map(({ answer }) => answer)),
  );
});

test("a very large run keeps its first answers and a checksum of the others", async () => {
  const { run, link } = await withRandomAnswers(2500);
  const made = await link();
  expect(made.hash.length).toBeLessThan(8000);
  expect(made.notes).toEqual([expect.stringMatching(/room for [\d,]+ of the 10,000 answers/)]);
  const read = await readLink(made.hash);
  expect((await compareWithLink(read, run)).findings).toEqual([
    expect.stringMatching(/^([\d,]{5,}) of \1 answers match\.$/),
    expect.stringMatching(/they all match/),
  ]);
  run.arms[3].items[2499].answer = null;
  expect((await compareWithLink(read, run)).findings[1]).toMatch(/at least one differs/);
});

test("a link shows the table that its run showed, whatever the grid, and if the run was stopped", async () => {
  const stop = new AbortController();
  let calls = 0;
  const stopping = {
    ...erraticModel(),
    answer: (requests) => (++calls === 2 && stop.abort(), erraticModel().answer(requests)),
  };
  for (const given of [
    { scored: questions(12), options: [2, "+1"], shots: [0, 1], repeats: 2, methods: ["standard", "sede"] },
    { scored: questions(5).map((one) => ({ ...one, gold: null })) },
    { scored: questions(30), methods: ["standard", "cyclic"], model: stopping, signal: stop.signal },
  ]) {
    const { run, link } = await sharedRun({ model: erraticModel(), ...given });
    const read = await readLink((await link()).hash);
    expect(read.experiment).toEqual(run.experiment);
    expect(shown(senderSections(read))).toEqual(shown(createReport(run)));
  }
});

test("any JSON survives a round trip, whatever text surrounds the link and however mail wraps it", () =>
  holdsTimes(
    20,
    fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
    fc.string(),
    fc.integer({ min: 20, max: 80 }),
    async (value, after, width) => {
      const link = `http://localhost:4717/${await pack({ value })}`;
      const wrapped = link.replace(new RegExp(`.{${width}}`, "g"), "$&\r\n> ");
      expect(link).toMatch(/A$/);
      for (const text of [
        `See (${link}${after}`,
        `<${wrapped}>.`,
        link.replaceAll("_", "\\_"),
        `https://scan.example/?url=${encodeURIComponent(link)}&x=1`,
      ])
        expect(findLink(text)).toBe(link.slice(22));
      expect(JSON.stringify(await unpack(findLink(link)))).toBe(JSON.stringify({ value }));
    },
  ));

test("a link that is cut anywhere says so", () =>
  holdsTimes(50, fc.integer({ min: "#/link/".length, max: hash.length - 1 }), (length) =>
    expect(readLink(hash.slice(0, length))).rejects.toThrow(/cut off/),
  ));

test("a changed character is noticed, unless it changes nothing", async () => {
  const whole = await unpack(hash);
  await holdsTimes(50, fc.nat(hash.length - 1), fc.constantFrom(..."aZ09-_/ %é"), async (place, character) => {
    const read = await Promise.resolve(hash.slice(0, place) + character + hash.slice(place + 1))
      .then((text) => unpack(findLink(text)))
      .catch((error) => error);
    if (!(read instanceof InputError)) expect(read).toEqual(whole);
  });
});

test("contents that are mangled are refused, or else can be shown and compared", () =>
  holdsTimes(50, mangling(JSON.parse(textInside(hash))), async (contents) => {
    const link = await readLink(linkAround(JSON.stringify(contents))).catch((error) => error);
    if (link instanceof InputError) return;
    const drawn = [
      senderSections(link).map(({ findings, lines }) => [findings, lines]),
      senderNotes(link),
      listRequiredDownloads(link, link.experiment, []),
      await compareWithLink(link, small.run),
    ];
    expect(JSON.stringify(drawn).replace(link.hash, "")).not.toMatch(/NaN|undefined/);
  }));

test.each([
  ["a newer version", () => linkAround("{}", 3), /version 3, from a newer Winnow/],
  ["a newer experiment", () => edited(hash, (link) => (link.experiment.version = 3)), /from a newer Winnow/],
  ["another address", () => "https://example.org/#/runs/1", /not a link to a Winnow run/],
  ["too long", () => `#/link/1/900000/${"A".repeat(900_000)}`, /longer than the limit of 30,000/],
  ["a bomb", () => linkAround(" ".repeat(2e6)), /unpacks to more than the limit/],
  ["a bomb of phrases", () => linkAround("\x07".repeat(400_000)), /unpacks to more than the limit/],
  ["deep", () => linkAround("[".repeat(1e4) + "]".repeat(1e4)), /nests more than 64 deep/],
  [
    "a huge grid",
    () => edited(hash, (link) => Object.assign(link.experiment, { repeats: 1000, shots: range(900) })),
    /3,600,000 arms/,
  ],
  ["a long list", () => edited(hash, (link) => (link.experiment.shots = range(1001))), /shots can list at most 1000/],
  [
    "a library",
    () => edited(hash, (link) => (link.experiment.models[0].library = "https://example.org/a.wasm")),
    /unknown key "library"/,
  ],
  [
    "a key",
    () => edited(hash, (link) => (link.experiment.models[0].endpoint = "https://example.org/?key=1")),
    /cannot hold/,
  ],
  [
    "a password",
    () => edited(hash, (link) => (link.experiment.datasets[0].source = "https://huggingface.co@example.org/a")),
    /password/,
  ],
  ["an escape code", () => edited(hash, (link) => (link.experiment.datasets[0].name = "\x1b[2J")), /control character/],
  ["other questions", () => edited(hash, (link) => (link.sets[0].questions[0][3] = 2)), /not those of quiz.csv/],
  [
    "a catalogued set inside",
    () => edited(hash, (link) => (link.experiment.datasets[0].source = "mmlu")),
    /not those of mmlu/,
  ],
])("a link is refused for what is wrong with it: %s", async (_, link, message) => {
  await expect(readLink(link())).rejects.toThrow(message);
});

test("the user's questions are embedded only with consent, and only if they fit", async () => {
  expect(textInside((await small.link()).hash)).not.toMatch(/Stem|wrong/);
  expect(await small.link()).toMatchObject({ inside: [], left: ["quiz.csv"] });
  expect((await readLink(hash)).sets[0].questions).toEqual(questions(6));

  const random = seededRandom("long");
  const scored = questions(4).map((one) => ({
    ...one,
    rationale: range(2000)
      .map(() => random.below(1e9))
      .join(),
  }));
  expect(await (await sharedRun({ scored })).link({ questions: true })).toMatchObject({
    inside: [],
    left: ["quiz.csv"],
    notes: ["Your questions are too large for a link."],
  });
});

test.each([
  ["https://example.org/quiz.csv?download=true", true, true],
  ["https://example.org/quiz.csv?X-Amz-Signature=secret", false, true],
  ["https://docs.google.com/spreadsheets/d/secret/edit", false, true],
  ["https://me:secret@example.org/quiz.csv", false, false],
])("%s is in a link: by default %s, with consent %s", async (source, ...expected) => {
  const run = structuredClone(small.run);
  run.experiment.datasets[0].source = source;
  for (const addresses of [false, true]) {
    const text = textInside((await makeLink(run, { questions: false, addresses }, small.atHand)).hash);
    expect(text).toEqual(
      expected[Number(addresses)] ? expect.stringContaining(source) : expect.not.stringContaining("secret"),
    );
  }
});

test("a gist's id is not given away as the name of its set", async () => {
  const id = "5f3c9a1e7b2d4c6f8a0e1d3b5c7f9a2e";
  const run = structuredClone(small.run);
  const [named] = parseExperiment({ datasets: [`https://gist.github.com/someone/${id}`] }).datasets;
  run.experiment.datasets = [{ ...named, pin: run.experiment.datasets[0].pin }];
  const made = await makeLink(run, { questions: false, addresses: false }, small.atHand);
  expect(textInside(made.hash)).not.toContain(id);
  expect(made.left).toEqual(["gist-5f3c"]);
});

test("the public address is that of a page", () => {
  const typed = [" https://example.org/winnow ", "https://example.org/w/index.html?x#/try", "http://example.org"];
  expect(typed.map(publicAddress)).toEqual([
    "https://example.org/winnow/",
    "https://example.org/w/index.html",
    "http://example.org/",
  ]);
  expect(() => publicAddress("javascript:alert(1)")).toThrow(/must be that of a Winnow page/);
});

test("the first release's link and experiment open as they were written", async () => {
  const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");
  const run = parseRunFile(JSON.parse(fixture("run-file-v1.json")));
  const written = JSON.parse(fixture("experiment-v1.json"));
  const link = await readLink(fixture("link-v1.txt"));
  const migrated = { ...written, version: 2, questionsPerDraw: null };
  expect(parseExperiment(written)).toEqual(migrated);
  expect(link.experiment).toEqual(migrated);
  expect(shown(senderSections(link))).toEqual(shown(createReport(run)));
  expect(await compareWithLink(link, run)).toMatchObject({
    kind: "Reproduction",
    findings: ["16 of 16 answers match."],
  });
});
