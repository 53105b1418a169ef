import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkUp, formatCheckUp } from "../../src/datasets/check-up.ts";
import { formatClassLines, parseClassLines } from "../../src/datasets/classes/class-lines.ts";
import { readClassFile } from "../../src/datasets/classes/read-class-file.ts";
import { datasetFromJson, datasetToJson } from "../../src/datasets/dataset-json.ts";
import { readDatasets } from "../../src/cli/inputs/read-datasets.ts";
import { readNewRows } from "../../src/datasets/read-new-rows.ts";
import { withClassesOf } from "../../src/experiment/class-examples.ts";
import { listDatasetUses } from "../../src/experiment/dataset-uses.ts";
import { packQuestions, unpackQuestions } from "../../src/links/encoding/packed-questions.ts";
import { classRows } from "../support/classification.ts";
import { DATA, fileOf, HAS_DATA, openFiles, read, readPath } from "../support/datasets.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const TEXTS = ["It never came", "I want my money back", "Still waiting for it", "Pay me back now"];
const csv = (header, labels) => [...header, ...TEXTS.map((text, row) => `${text},${labels[row]}`)].join("\n");
const withClasses = (content, classes) =>
  openFiles([fileOf("set.csv", content)], { classes: classes.map((name) => ({ name })) });
const answers = ({ questions }) => questions.map(({ options, gold }) => options[gold] ?? null);
const LABELS = ["late", "refund", "late", "refund"];

describe("a file of texts and labels", () => {
  test.each([["text,category"], ["Message,Intent"], ["complaint,team"], ["question,answer"], [null]])(
    "reads under the header %s",
    async (header) => {
      const { questions } = await read(csv(header ? [header] : [], LABELS));
      expect(questions.map(({ stem, options, gold }) => [stem, options, gold])).toEqual(
        TEXTS.map((text, row) => [text, ["late", "refund"], row % 2]),
      );
    },
  );

  test.each([
    ["three columns", LABELS.map((label, row) => `${label},${100 + row}`)],
    ["a label that could name a column", ["feedback", "late", "feedback", "late"]],
  ])("keeps the first row of a file with no header and %s", async (_, labels) => {
    expect((await read(csv([], labels))).questions.map(({ stem }) => stem)).toEqual(TEXTS);
  });

  test.each([
    ["Help,lost", "--header-row none"],
    ["It is broken,", "1 row above the table"],
  ])("says so if it leaves out the first row %j", async (first, note) => {
    expect((await read(csv([first], LABELS))).summary.checkUp.notes.join()).toContain(note);
  });

  test("asks whether the first of some new rows is a header", async () => {
    const file = { name: "new.csv", bytes: Buffer.from(csv([], [101, 102, 103, 104])) };
    const classes = [{ name: "late" }, { name: "refund" }];
    await expect(readNewRows(file, {}, classes)).rejects.toThrow("--header-row");
    expect((await readNewRows(file, { header: 0 }, classes)).rows).toHaveLength(4);
  });

  test.each([[[]], [["text,label"]], [["message,spam"]]])(
    "reads yes and no as true or false under %j",
    async (header) => {
      const content = csv(header, ["yes", "no", "yes", "no"]);
      expect(answers(await read(content))).toEqual(["True", "False", "True", "False"]);
      expect(answers(await read(content, { answerAs: "class" }))).toEqual(["yes", "no", "yes", "no"]);
    },
  );

  test.each(["sentence1,sentence2", "premise,hypothesis", "title,body", "text_a,text_b", "question1,question2"])(
    "keeps both of %s, in order",
    async (names) => {
      const { questions } = await read(
        csv(
          [`${names},label`],
          LABELS.map((label, row) => `See part ${row},${label}`),
        ),
      );
      expect(questions.map(({ stem }) => stem)).toEqual(TEXTS.map((text, row) => `${text}\n\nSee part ${row}`));
    },
  );

  test("does not go through the classes for each row", async () => {
    const set = await read(classRows(200, 2));
    let reads = 0;
    const options = new Proxy(set.questions[0].options, { get: (list, key) => (reads++, list[key]) });
    const questions = set.questions.map((question) => ({ ...question, options }));
    // A hundred of the names are the longest.
    expect(checkUp({ questions, leftOut: [], notes: [] }).baselines.longest).toBeCloseTo(1 / 200, 9);
    datasetToJson({ summary: {}, questions });
    expect(reads).toBeLessThan(20 * questions.length);
  });

  test("has one list of options, in an order that the rows' order does not change", async () => {
    const { questions } = await read(classRows(12, 2).reverse());
    expect(questions[0].options.slice(8)).toEqual(["kind_8", "kind_9", "kind_10", "kind_11"]);
    expect(new Set(questions.map(({ options }) => options)).size).toBe(1);
  });

  test("counts spellings of a label as one class, and says so", async () => {
    const set = await read(csv(["text,label"], ["too_late", "refund", "Too late", "too_late"]));
    expect(answers(set)).toEqual(["too_late", "refund", "too_late", "too_late"]);
    expect(set.summary.checkUp.notes.join()).toContain('"Too late"');
  });

  test.each([
    [
      ["late", -1, "late", "refund"],
      ["late", null, "late", "refund"],
    ],
    [
      [2, -1, 2, 0],
      ["2", "-1", "2", "0"],
    ],
  ])("takes -1 for a class only among numbers: %j", async (labels, expected) => {
    expect(answers(await read(csv(["text,label"], labels)))).toEqual(expected);
  });

  test("prefers the labels' names to their numbers, and takes no subject from a coarser class", async () => {
    const rows = TEXTS.map((text, row) => ({ text, label: row % 2, label_text: LABELS[row], topic: "shop" }));
    const set = await read(rows);
    expect([answers(set), set.questions[0].subject]).toEqual([LABELS, null]);
  });

  test.each([
    ["nearly as many labels as rows", csv(["text,category"], ["a1", "b1", "c1", "d1"]), "4 distinct labels in 4 rows"],
    [
      "a quiz's answers, of which one repeats",
      csv(["question,answer"], ["Rome", "Oslo", "Bern", "Rome"]),
      "3 distinct labels",
    ],
    ["keys with no options", csv(["question,answer"], ["A", "B", "A", "B"]), "only letters or numbers"],
    [
      "free answers beside a category",
      csv(["question,answer,category"], ["p,x", "q,y", "r,x", "s,y"]),
      '"answer" is no class',
    ],
    [
      "two columns that could be the class",
      csv(["text,team,town"], ["pp,xx", "qq,yy", "pp,yy", "qq,xx"]),
      "more than one column",
    ],
    ["a type beside a team", csv(["text,type,team"], ["pp,xx", "qq,yy", "pp,yy", "qq,xx"]), "more than one column"],
    [
      "a second text",
      csv(
        ["text,reply,label"],
        LABELS.map((label, row) => `We will see to it ${row},${label}`),
      ),
      "--passage-column",
    ],
    ["no header, and a first label of its own", csv([], ["lost", "late", "refund", "late"]), "--header-row none"],
    ["a header that could be a text", csv(["what they wrote,team"], LABELS), "--header-row 1"],
    ["labels of 0 and 1", csv(["text,label"], [0, 1, 0, 1]), "--classes"],
  ])("is refused with %s", (_, content, message) => expect(read(content)).rejects.toThrow(message));

  test("gives way to a table of questions beside it, but not to another of its kind", async () => {
    const done = TEXTS.map((note, row) => ({ note, done: row % 2 ? "yes" : "no" }));
    const [texts, quiz] = [classRows(2, 3), [{ question: "Which?", options: ["x", "y"], answer: "y" }]];
    const open = (tables) => openFiles([fileOf("set.json", JSON.stringify(tables))]);
    expect(answers(await open({ marks: texts, done, quiz }))).toEqual(["y"]);
    expect((await open({ version: 1, data: texts })).questions).toHaveLength(6);
    await expect(open({ train: texts, test: texts })).rejects.toThrow("more than one of its tables");
  });

  test("keeps its classes once in JSON and in a link", async () => {
    const set = await read(classRows(30, 2));
    const [json, packed] = [datasetToJson({ ...set, summary: {} }), packQuestions(set.questions)];
    // Each text names its class too.
    for (const text of [json, JSON.stringify(packed)]) expect(text.match(/"kind_7"/g)).toHaveLength(1);
    expect(datasetFromJson(json).questions).toEqual(set.questions);
    expect(await unpackQuestions(packed, set.summary.reference)).toEqual(set.questions);
  });
});

describe("given classes", () => {
  test.each([
    [
      [0, 1, 0, "1.0"],
      ["z", "y", "z", "y"],
    ],
    [
      [1, 3, 2, 3],
      ["z", "x", "y", "x"],
    ],
    [
      ["X", "y", "", -1],
      ["x", "y", null, null],
    ],
  ])("name the labels %j", async (labels, expected) => {
    const set = await withClasses(csv(["text,label"], labels), ["z", "y", "x"]);
    expect([set.questions[0].options, answers(set)]).toEqual([["z", "y", "x"], expected]);
  });

  test.each([["text\n"], [""]])("make questions of texts alone, under the header %j", async (header) => {
    const { questions } = await withClasses(header + TEXTS.join("\n"), ["late", "refund"]);
    expect(questions.map(({ stem, options, gold }) => [stem, options, gold])).toEqual(
      TEXTS.map((text) => [text, ["late", "refund"], null]),
    );
  });

  test("keep their own numbers, however those are written", async () => {
    const classes = [
      { name: "late", label: "1.0" },
      { name: "refund", label: "0.0" },
    ];
    expect(answers(await openFiles([fileOf("set.csv", csv(["text,label"], [1, 0, 1, 0]))], { classes }))).toEqual(
      LABELS,
    );
  });

  test.each([
    [[-1, 0, 1, 0], "-1 may be a class"],
    [[1, 2, 1, 2], "from 0 or from 1"],
  ])("need numbers of their own for the labels %j", async (labels, message) => {
    const content = csv(["text,label"], labels);
    await expect(withClasses(content, ["z", "y", "x"])).rejects.toThrow(message);
    const classes = ["z", "y", "x"].map((name, index) => ({ name, label: String(labels[0] + index) }));
    expect(answers(await openFiles([fileOf("set.csv", content)], { classes })).slice(0, 2)).toEqual(["z", "y"]);
  });

  test.each([
    ["0", "1"],
    ["no", "yes"],
  ])("let the command read a file of examples that is labelled %s and %s", async (first, second) => {
    const source = scratch("set.csv", csv(["text,label"], [first, second, first, second]));
    const classes = [
      { name: "late", label: first },
      { name: "refund", label: second },
    ];
    const datasets = [{ source, pin: null, classes, demos: { source, pin: null } }];
    const { sets } = await readDatasets({ datasets }, { questions: ".", demos: "." }, {});
    expect(sets.map(answers)).toEqual([LABELS, [first, second, first, second]]);
  });

  test.each([
    [
      [1, 3, 2, 3],
      [1, 2, 1, 2],
      ["z", "y", "z", "y"],
    ],
    [
      [0, 1, 2, 0],
      [1, 2, 3, 1],
      ["y", "x", "y"],
    ],
    [["x", "y", "z", "x"], [1, 2, 1, 2], null],
  ])("count as the scored labels %j do in the examples %j", async (scored, labels, expected) => {
    const [{ classes }] = (await withClasses(csv(["text,label"], scored), ["z", "y", "x"])).questions;
    const { questions } = await read(csv(["text,label"], labels), { answerAs: "class" });
    const match = () => answers({ questions: withClassesOf(classes, questions).training });
    if (expected) expect(match()).toEqual(expected);
    else expect(match).toThrow(/examples.*from 0 or from 1/);
  });

  test("go with the reference by which a link's visitor reads the same file", async () => {
    const content = csv(["text,label"], [0, 1, 0, 1]);
    const { summary } = await withClasses(content, ["late", "refund"]);
    const [{ reference }] = listDatasetUses({ datasets: [summary.reference] });
    expect(answers(await openFiles([fileOf("set.csv", content)], reference))).toEqual(LABELS);
  });

  test("leave out a row of another class, by name", async () => {
    const { summary } = await withClasses(csv(["text,label"], ["late", "lost", "late", "refund"]), ["late", "refund"]);
    expect(summary.checkUp.notes[0]).toBe('Left out, because its label is none of the classes: row 3 ("lost").');
  });
});

describe("a file of classes", () => {
  const classesIn = (name, text) => readClassFile({ name, bytes: Buffer.from(text) });
  const NAMED = [{ name: "late" }, { name: "refund" }];
  const DESCRIBED = [{ name: "late", description: "slow, or lost" }, { name: "refund" }];
  const NUMBERED = [
    { name: "late", label: "1" },
    { name: "refund", label: "4" },
  ];

  test.each([
    ["c.txt", "\ufefflate\r\n\r\n- refund\r\n", NAMED],
    ["c.json", '["late", "refund"]', NAMED],
    ["c.txt", "1,000 or more\n10:30 slot", [{ name: "1,000 or more" }, { name: "10:30 slot" }]],
    ["c.json", '{"names": ["late", "refund"]}', NAMED],
    ["c.csv", "late\nrefund", NAMED],
    ["train.csv", csv(["text,category"], LABELS), NAMED],
    ["c.txt", "late: slow, or lost\nrefund", DESCRIBED],
    ["c.json", '{"late": "slow, or lost", "refund": null}', DESCRIBED],
    ["c.json", JSON.stringify(DESCRIBED), DESCRIBED],
    ["c.csv", "Description;Class\nslow, or lost;late\n;refund", DESCRIBED],
    ["c.csv", 'late,"slow, or lost"\nrefund,', DESCRIBED],
    ["c.txt", "Classes:\n- late\n- refund", NAMED],
    ["c.txt", "# Our classes\nlate:\nrefund:", NAMED],
    ["c.csv", "city\nname\nphone", [{ name: "city" }, { name: "name" }, { name: "phone" }]],
    ["c.csv", "Our list\n\nname\nlate\nrefund", NAMED],
    ["c.json", '{"late": ["slow", "lost"], "refund": ["pay", "back"]}', NAMED],
    ["c.json", '{"late": {"description": "slow, or lost"}, "refund": {}}', DESCRIBED],
    ["config.json", '{"architectures": ["Bert"], "id2label": {"1": "late", "4": "refund"}}', NUMBERED],
    ["c.txt", "late: 1\nrefund = 4", NUMBERED],
    ["c.csv", "id,topic\n1,late\n4,refund", NUMBERED],
    ["c.txt", "1 = late\n4. refund", NUMBERED],
    ["c.json", '{"1": "late", "4": "refund"}', NUMBERED],
    ["c.json", '{"late": 1, "refund": 4}', NUMBERED],
    ["c.csv", "label,name\n1,late\n4,refund", NUMBERED],
    ["c.jsonl", '{"id": 1, "name": "late"}\n{"id": 4, "name": "refund"}', NUMBERED],
  ])("reads as %s: %j", async (name, text, expected) => {
    expect(await classesIn(name, text)).toEqual(expected);
    expect(parseClassLines(formatClassLines(expected))).toEqual(expected);
  });

  test.each([
    ["late", "needs two classes or more"],
    ["late, refund", "one on each line"],
    ['{"version": 1, "owners": ["a", "b"], "names": ["late", "refund"]}', "several lists"],
    ["late: slow\nlate: lost", 'has the name "late" twice'],
    ['["late", ""]', "class 2 has no name"],
    ['["late", "ref', "cut off"],
  ])("is refused as %j", (text, message) => expect(classesIn("c.txt", text)).rejects.toThrow(message));
});

test.runIf(HAS_DATA)("Banking77 reads as 3,080 questions with its publisher's 77 classes", async () => {
  const { summary, questions } = await readPath(`${DATA}/banking77/test.csv`);
  const published = JSON.parse(readFileSync(`${DATA}/banking77/categories.json`, "utf8"));
  expect(questions[0].options.toSorted()).toEqual(published.toSorted());
  expect(questions[0].options[questions[0].gold]).toBe("card_arrival");
  expect(formatCheckUp("test", summary)).toEqual(
    expect.arrayContaining(["test: 3,080 questions with 77 options.", "  Each class has 40 rows."]),
  );
});
