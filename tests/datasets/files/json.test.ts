import { describe, expect, it } from "vitest";
import { cellsIn, file, keysAt, recordsIn, refusalOf, sheetNames, valuesIn } from "./read-table.ts";

const WHO = { question: "Who?", options: ["x", "y"], answer: "A" };
const WHY = { question: "Why?", options: ["z", "w"], answer: "B" };
const BOTH = [WHO, WHY];
const [WHO_LINE, WHY_LINE] = [JSON.stringify(WHO), JSON.stringify(WHY)];
const json = (value: unknown): ReturnType<typeof file> => file(JSON.stringify(value));

describe("values", () => {
  it("keep a number as it was written", async () => {
    expect(await recordsIn(file('{"n": [7.0, 1e3, -0, 12345678901234567890, -Infinity, NaN]}'))).toEqual([
      { n: ["7.0", "1e3", "-0", "12345678901234567890", "-Infinity", null] },
    ]);
  });

  it("keep the order of keys that look like numbers", async () => {
    const [record] = await valuesIn(file('[{"scores": {"10": 0, "b": 0, "2": 1}}]'));
    expect(keysAt(record, "scores")).toEqual(["10", "b", "2"]);
  });

  it("are unescaped", async () => {
    expect(await recordsIn(file(String.raw`{"q": "\"\u00e9\ud83d\ude00\\n\n"}`))).toEqual([{ q: '"é😀\\n\n' }]);
  });
});

describe("the same records come from", () => {
  const columns = Object.keys(WHO);
  it.each([
    ["a list", JSON.stringify(BOTH, null, 2)],
    ["lines with CRLF and blanks", `\uFEFF${WHO_LINE}\r\n\r\n${WHY_LINE}\r\n`],
    ["lines that end in commas", `${WHO_LINE},\n${WHY_LINE},\n`],
    ["pretty objects one after another", BOTH.map((record) => JSON.stringify(record, null, 2)).join("\n")],
    ["a list with comments and a trailing comma", `/* Quiz */\n// One\n[${WHO_LINE},\n${WHY_LINE},]`],
    ["a Markdown code fence", `\`\`\`json\n${JSON.stringify(BOTH)}\n\`\`\``],
    ["Python's printing of a list", JSON.stringify(BOTH).replaceAll('"', "'")],
    ["a list inside an object", JSON.stringify({ version: 1, data: { test: BOTH } })],
    ["Hugging Face's viewer", JSON.stringify({ rows: BOTH.map((row, row_idx) => ({ row_idx, row })) })],
    ["pandas' split orient", JSON.stringify({ columns, index: [0, 1], data: BOTH.map((row) => Object.values(row)) })],
    ["pandas' table orient", JSON.stringify({ schema: { fields: columns.map((name) => ({ name })) }, data: BOTH })],
    [
      "pandas' columns orient",
      '{"question":{"0":"Who?","1":"Why?"},"options":{"0":["x","y"],"1":["z","w"]},"answer":{"0":"A","1":"B"}}',
    ],
    ["a list for each column", '{"question":["Who?","Why?"],"options":[["x","y"],["z","w"]],"answer":["A","B"]}'],
  ])("%s", async (_, text) => {
    expect(await recordsIn(file(text))).toEqual(BOTH);
  });
});

describe("an object", () => {
  it("of records gives each its key as an id, unless it has one", async () => {
    expect(await recordsIn(json({ q1: WHO, q2: { ...WHY, id: "own" } }))).toEqual([
      { ...WHO, id: "q1" },
      { ...WHY, id: "own" },
    ]);
  });

  it.each([
    [{ version: 1, data: BOTH }, "data"],
    [{ quiz: { title: "Pets", items: BOTH } }, "quiz.items"],
    [{ title: "Pets", questions: { 1: WHO, 2: WHY } }, "questions"],
  ])("that only wraps a table is not itself a record (case %#)", async (wrapper, name) => {
    expect(await sheetNames(json(wrapper))).toEqual([name]);
  });

  it("of splits offers each by name", async () => {
    const splits = json({ train: [WHO], test: [WHY] });
    expect(await sheetNames(splits)).toEqual(["train", "test"]);
    expect(await recordsIn(splits, { sheet: "test" })).toEqual([WHY]);
  });

  it.each([
    [
      "list",
      [
        { text: "x", correct: true },
        { text: "y", correct: false },
      ],
    ],
    ["map", { A: { text: "x", correct: true }, B: { text: "y", correct: false } }],
  ])("that is one question is not mistaken for its %s of options", async (_, options) => {
    expect(await recordsIn(json({ question: "Who?", options }))).toEqual([{ question: "Who?", options }]);
  });
});

describe("a passage beside a list of questions", () => {
  const passage = "Ann has a cat.";
  const lent = BOTH.map((record) => ({ ...record, passage }));

  it("goes with each of them", async () => {
    expect(await recordsIn(json({ title: "Pets", passage, items: BOTH }))).toEqual(lent);
  });

  it("is inherited from an outer object", async () => {
    expect(await recordsIn(json({ version: 1, quiz: { passage, part: { questions: BOTH } } }))).toEqual(lent);
  });

  it("is overridden by a question's own passage", async () => {
    const own = { ...WHO, passage: "Bo has a dog." };
    expect(await recordsIn(json({ passage, items: [own] }))).toEqual([own]);
  });

  it("is known by its length under any name but a description's", async () => {
    const long = passage.repeat(20);
    expect(await recordsIn(json({ description: long, lectura: long, items: [WHO] }))).toEqual([
      { ...WHO, lectura: long },
    ]);
  });

  it("is also in the whole object, which is offered as one record", async () => {
    const whole = { passage, questions: BOTH };
    expect(await recordsIn(json(whole), { sheet: null })).toEqual([whole]);
  });
});

describe("lists of lists", () => {
  it("are a grid", async () => {
    expect(await cellsIn(file('[["q", "options", "n"], ["Who?", ["x", "y"], 1.0]]'))).toEqual([
      ["q", "options", "n"],
      ["Who?", '["x", "y"]', "1.0"],
    ]);
  });
});

describe("broken JSON", () => {
  it.each([
    ['{"question": "Wh', "a string is not closed"],
    ['{"question": "Who?",', "it ends too soon"],
    [String.raw`{"question": "\sqrt 2?"}`, String.raw`the backslash in \s must be doubled`],
    ['{"answer": 007}', "0 is not expected there"],
  ])("invalidates only the line %s", async (line, problem) => {
    expect(await recordsIn(file(`${WHO_LINE}\n${line}\n${WHY_LINE}`))).toEqual([
      WHO,
      `line 2: it is not valid JSON (${problem})`,
      WHY,
    ]);
  });

  it("invalidates only a first line that is no record", async () => {
    expect(await recordsIn(file(`Exported today\n${WHO_LINE}\n${WHY_LINE}`))).toEqual([
      expect.stringMatching(/^line 1/),
      WHO,
      WHY,
    ]);
  });

  it("invalidates only the record that repeats a key", async () => {
    expect(await recordsIn(file(`[{"options": {"A": "x", "A": "y"}}, ${WHY_LINE}]`))).toEqual([
      'record 1: it has the key "A" twice',
      WHY,
    ]);
  });

  it("refuses a single document, and names the line", async () => {
    expect(await refusalOf(file(`[\n${WHO_LINE},\n${WHO_LINE}\n${WHY_LINE}\n]`))).toMatch(/^line 4 is not valid JSON/);
  });
});
