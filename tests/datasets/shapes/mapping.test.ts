import { describe, expect, test } from "vitest";
import { roleOf, withRole } from "../../../src/datasets/shapes/column-roles.ts";
import { read } from "../../support/datasets.ts";

const BANK = [
  { stem: "Which is a café drink?", options: ["latte", "007", "None"], gold: 0 },
  { stem: "Which is a half?", options: ["NA", "1/2", "oak"], gold: 1 },
  { stem: "Which is a worm?", options: ["ash", "elm", "C. elegans"], gold: 2 },
];
const LETTERS = ["A", "B", "C"];
const wrongOf = ({ options, gold }) => options.toSpliced(gold, 1);
const essence = ({ questions }) => questions.map(({ stem, options, gold }) => ({ stem, options, gold }));
const csv = (header, rowOf) =>
  [header, ...BANK.map((question) => rowOf(question).join(","))].filter(Boolean).join("\n");

describe("finds the same questions, and again from the mapping that it reports, in", () => {
  const records = {
    "Winnow's own shape": (question) => question,
    "ARC's": ({ stem, options, gold }) => ({
      question: { stem, choices: options.map((text, index) => ({ text, label: LETTERS[index] })) },
      answerKey: LETTERS[gold],
    }),
    "parallel lists with digits for labels": ({ stem, options, gold }) => ({
      question: stem,
      choices: { label: ["1", "2", "3"], text: options },
      answerKey: String(gold + 1),
    }),
    "labels that are out of order": ({ stem, options, gold }) => ({
      question: stem,
      choices: { label: ["C", "A", "B"], text: options },
      answerKey: "CAB"[gold],
    }),
    "the EoT authors'": ({ stem, options, gold }) => ({ statement: stem, option_list: options, answer: LETTERS[gold] }),
    "a map from label to text": ({ stem, options: [a, b, c], gold }) => ({
      prompt: stem,
      options: { a, b, c },
      answer: "abc"[gold],
    }),
    "a map whose keys are out of order": ({ stem, options: [A, B, C], gold }) => ({
      question: stem,
      options: { C, A, B },
      answer: LETTERS[gold],
    }),
    "a map from text to score": ({ stem, options, gold }) => ({
      input: stem,
      target_scores: Object.fromEntries(options.map((text, index) => [text, Number(index === gold)])),
    }),
    "pairs of a number and a text": ({ stem, options, gold }) => ({
      question: stem,
      options: options.map((text, index) => [index + 1, text]),
      answer: gold + 1,
    }),
    "the answer as text": ({ stem, options, gold }) => ({ question: stem, choices: options, answer: options[gold] }),
    "numbers from 0": ({ stem, options, gold }) => ({ ctx: stem, endings: options, label: String(gold) }),
    "numbers from 1": ({ stem, options, gold }) => ({ question: stem, choices: options, answer: gold + 1 }),
    "a flag on each option": ({ stem, options, gold }) => ({
      question: stem,
      answers: options.map((text, index) => ({ text, correct: index === gold })),
    }),
    "prefixed options": ({ stem, options, gold }) => ({
      question: stem,
      options: options.map((text, index) => ` ${LETTERS[index]})${text}`),
      correct: LETTERS[gold],
    }),
    "lines inside the question": ({ stem, options, gold }) => ({
      question: [stem, ...options.map((text, index) => `(${LETTERS[index]}) ${text}`)].join("\n"),
      answer: `(${LETTERS[gold]})`,
    }),
    "trailing padding": ({ stem, options, gold }) => ({
      question: stem,
      options: [...options, "N/A", "N/A"],
      answer: LETTERS[gold],
    }),
  };
  const tables = {
    "lettered columns": csv("QUESTION,Option A,Option B,Option C,Correct Answer", (q) => [
      q.stem,
      ...q.options,
      LETTERS[q.gold],
    ]),
    "no header": csv("", (q) => [q.stem, ...q.options, LETTERS[q.gold]]),
    "title rows": csv("My quiz\n\nquestion,a,b,c,answer", (q) => [q.stem, ...q.options, "abc"[q.gold]]),
    "names that it does not know": csv("Kysymys,Eka,Toka,Kolmas,Vastaus", (q) => [
      q.stem,
      ...q.options,
      LETTERS[q.gold],
    ]),
    "a list in one cell": csv("question,choices,answer", (q) => [
      q.stem,
      `"['${q.options.join("', '")}']"`,
      LETTERS[q.gold],
    ]),
    "a blank option before the right one": csv("question,A,B,C,D,answer", (q) => [
      q.stem,
      "",
      ...q.options,
      "BCD"[q.gold],
    ]),
    "a column of flags for each option": csv("question,option1,option2,option3,correct1,correct2,correct3", (q) => [
      q.stem,
      ...q.options,
      ...[0, 1, 2].map((index) => (index === q.gold ? "TRUE" : "FALSE")),
    ]),
  };
  const files = [...Object.entries(records).map(([name, shape]) => [name, BANK.map(shape)]), ...Object.entries(tables)];

  test.each(files)("%s", async (_, content) => {
    const opened = await read(content);
    expect(essence(opened)).toEqual(BANK);
    const { mapping, pin } = opened.summary.reference;
    expect((await read(content, mapping)).summary.reference).toEqual({ source: "set", mapping, pin });
  });
});

test("with right and wrong answers in fields of their own, the right one is first", async () => {
  const opened = await read(
    csv("question,distractor1,correct_answer,distractor2", (q) => [
      q.stem,
      wrongOf(q)[0],
      q.options[q.gold],
      wrongOf(q)[1],
    ]),
  );
  expect(essence(opened)).toEqual(
    BANK.map((q) => ({ stem: q.stem, options: [q.options[q.gold], ...wrongOf(q)], gold: 0 })),
  );
});

describe("options that are numbers are read as the rest of their column is", () => {
  const optionsIn = async (records) => (await read(records)).questions.map(({ options, gold }) => [options, gold]);

  test("in maps from label to text", async () => {
    const maps = [
      { A: 0, B: 1, C: 1 },
      { A: 0, B: 1, C: 100 },
      { A: 4, B: 5, C: 6 },
    ];
    const records = maps.map((options, index) => ({ question: `What is sum ${index}?`, options, answer: "B" }));
    const expected = [
      [["0", "1", "1"], 1],
      [["0", "1", "100"], 1],
      [["4", "5", "6"], 1],
    ];
    expect(await optionsIn(records)).toEqual(expected);
    expect(await optionsIn([records[1]])).toEqual([expected[1]]);
  });

  test("in maps from text to score", async () => {
    const maps = [
      { 1: 0, 2: 1 },
      { oak: 1, ash: 0 },
    ];
    const records = maps.map((target_scores, index) => ({ input: `What is thing ${index}?`, target_scores }));
    expect(await optionsIn(records)).toEqual([
      [["1", "2"], 1],
      [["oak", "ash"], 0],
    ]);
  });

  test("in pairs that are points", async () => {
    const lists = [
      [
        [1, 5],
        [2, 7],
      ],
      [
        [3, 4],
        [0, -2],
      ],
      [
        [6, 6],
        [12, 1.5],
      ],
    ];
    const records = lists.map((options, index) => ({ question: `Which is on line ${index}?`, options, answer: "A" }));
    expect(await optionsIn(records)).toEqual([
      [["1, 5", "2, 7"], 0],
      [["3, 4", "0, -2"], 0],
      [["6, 6", "12, 1.5"], 0],
    ]);
  });
});

describe("a passage", () => {
  const PASSAGE =
    "Anna walked to the harbour early in the morning, and bought three fish from the first boat that came in.";
  const asked = BANK.map(({ stem, options, gold }) => ({ question: stem, options, answer: LETTERS[gold] }));
  const withPassage = BANK.map((question) => ({ ...question, stem: `${PASSAGE}\n\n${question.stem}` }));

  test.each([
    ["beside each question", asked.map((record) => ({ ...record, article: PASSAGE }))],
    [
      "over a group of them",
      [
        { passage: PASSAGE, questions: asked.slice(0, 1) },
        { passage: PASSAGE, questions: asked.slice(1) },
      ],
    ],
    ["over the whole file", JSON.stringify({ passage: PASSAGE, questions: asked }, null, 2)],
  ])("%s goes before the question", async (_, content) => expect(essence(await read(content))).toEqual(withPassage));

  test("under a name that it does not know is neither dropped nor added silently", async () => {
    const records = asked.map((record) => ({ ...record, blurb: PASSAGE }));
    await expect(read(records)).rejects.toThrow(/"blurb" holds long text.*--passage-column/);
    expect(essence(await read(records, { passage: ["blurb"] }))).toEqual(withPassage);
    expect(essence(await read(records, { passage: [] }))).toEqual(BANK);
  });
});

describe("where the answers could mean two things", () => {
  const numbered = [1, 2, 3].map((answer) => ({
    question: `Which is number ${answer}?`,
    choices: ["w", "x", "y", "z"],
    answer,
  }));

  test("it names the cause and the flag, and gives the mapper what it knows", async () => {
    await expect(read(numbered)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(/ambiguous.*--answer-as from-0 or --answer-as from-1/),
      findings: {
        mapping: { question: "question", options: ["choices"], answer: ["answer"] },
        preview: { columns: ["question", "choices", "answer"], rows: { length: 3 } },
      },
    });
  });

  test.each([
    ["from-0", [1, 2, 3]],
    ["from-1", [0, 1, 2]],
  ])("%s resolves the ambiguity", async (answerAs, golds) => {
    expect((await read(numbered, { answerAs })).questions.map(({ gold }) => gold)).toEqual(golds);
  });

  test("a number that is both a place and an option's text is not guessed at", async () => {
    const sums = [0, 3].map((answer) => ({
      question: `What is ${answer} + 0?`,
      choices: ["3", "2", "1", "0"],
      answer,
    }));
    await expect(read(sums)).rejects.toThrow(/ambiguous.*own text/);
  });
});

test("options keep their initials, and an N/A that is not padding", async () => {
  const options = [
    ["A. thaliana", "B. subtilis", "C. elegans"],
    ["A. Lee", "C. Roy", "B. Kim"],
    ["yes", "N/A", "no"],
    ["yes", "no", "N/A"],
  ];
  const { questions } = await read(options.map((list) => ({ question: "Which?", options: list, answer: "C" })));
  expect(questions.map((question) => question.options)).toEqual(options);
});

test("repeated and missing ids never merge questions", async () => {
  const { questions } = await read(["a", "a", "a#2", undefined, 4, "a"].map((id) => ({ ...BANK[0], id })));
  expect(questions.map(({ id }) => id)).toEqual(["a", "a#2", "a#2#2", "4", "4#2", "a#3"]);
});

test("the pin changes with the right answer", async () => {
  const pinOf = async (gold) => (await read([{ ...BANK[0], gold }])).summary.reference.pin;
  expect(await pinOf(1)).not.toBe(await pinOf(2));
});

test("a set with no answers is read, for its predictions", async () => {
  const opened = await read(csv("question,A,B,C", (q) => [q.stem, ...q.options]));
  expect(essence(opened)).toEqual(BANK.map((question) => ({ ...question, gold: null })));
});

test("a worked solution gives an open-ended question", async () => {
  const { questions } = await read([
    { question: "How many legs have two cats?", answer: "2*4=<<2*4=8>>8 legs.\n#### 8" },
  ]);
  expect(questions).toMatchObject([{ options: [], gold: null, goldText: "8", rationale: "2*4=8 legs." }]);
});

test.each([{}, { rationale: "Count them." }])("open-ended lines of winnow data are read back: %j", async (more) => {
  const printed = [
    { id: "a", stem: "How many legs have two cats?", options: [], gold: null, subject: "cats", goldText: "8", ...more },
    { id: "b", stem: "Name them:\nA. Tom\nB. Kit", options: [], gold: null, subject: null, goldText: "both", ...more },
  ];
  const { questions, summary } = await read(printed);
  expect(questions).toEqual(printed);
  expect((await read(printed, summary.reference.mapping)).questions).toEqual(printed);
});

test.each([
  ["question,A,B,answer\n", {}, /no rows of questions/],
  ["question,A,B,C,answer,subject\n,oak,ash,elm,B,trees\n,cod,eel,ray,C,fish\n", {}, /no questions were found/],
  ["A,B,C,answer\noak,ash,elm,B\ncod,eel,ray,C\n", {}, /no questions were found/],
  ["name,age\nAnna,30\nBen,41\n", {}, /no options were found|no questions were found/],
  [[{ question: "Which?", choices: ["x", "y"], answer: "Q" }], {}, /name no option, such as "Q" in line 1/],
  [BANK, { question: "stme" }, /no column "stme". Did you mean "stem"\? --question-column takes/],
])("refuses file %# with its cause", async (content, mapping, message) => {
  await expect(read(content, mapping)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

describe("in the mapper", () => {
  const columns = ["q", "a", "b", "c", "key", "other"];
  const mapping = { question: "q", options: ["a", "c"], answer: ["key"], answerAs: "label" };

  test("an option takes its place in column order, and the passage is still detected", () => {
    expect(withRole(mapping, "b", "options", columns)).toEqual({ ...mapping, options: ["a", "b", "c"] });
  });

  test("another answer column replaces the first, and its form is detected again", () => {
    const changed = withRole(mapping, "other", "answer", columns);
    expect(changed).toEqual({ question: "q", options: ["a", "c"], answer: ["other"] });
    expect(columns.map((column) => roleOf(changed, column))).toEqual([
      "question",
      "options",
      "unused",
      "options",
      "unused",
      "answer",
    ]);
  });
});
