// Layouts of published sets, quiz sites and spreadsheets, filled with model-written questions.
import { describe, expect, test } from "vitest";
import { read } from "../../support/datasets.ts";

const BANK = [
  { stem: "Which planet is red?", options: ["Mars", "Venus", "Saturn"], gold: 0 },
  { stem: "Which metal is liquid?", options: ["gold", "mercury", "tin"], gold: 1 },
  { stem: "Which tree has acorns?", options: ["ash", "elm", "oak"], gold: 2 },
];
const PASSAGE = "Anna walked to the harbour early in the morning and bought three fish from the first boat.";
const WITH_PASSAGE = BANK.map((question) => ({ ...question, stem: `${PASSAGE}\n\n${question.stem}` }));
const RIGHT_FIRST = BANK.map(({ stem, options, gold }) => ({
  stem,
  options: [options[gold], ...options.toSpliced(gold, 1)],
  gold: 0,
}));

const letter = (index) => "ABC"[index];
const flags = (options, gold) => options.map((_, index) => Number(index === gold));
const lines = (options) => options.map((text, index) => `${letter(index)}. ${text}`).join("\n");
const each = (make, bank = BANK) => bank.map(({ stem, options, gold }, index) => make(stem, options, gold, index));
const table = (header, rows) =>
  [header, ...rows.map((row) => row.map((cell) => `"${cell}"`).join(","))].join("\n").trim();
const perOption = (make) =>
  each((stem, options, gold) => options.map((text, index) => make(stem, text, index === gold, index))).flat();
const plain = (stem, options, gold) => [stem, ...options, letter(gold)];
const record = (question, options, gold) => ({ question, options, answer: letter(gold) });
const aiken = (gap) => each((stem, options, gold) => `${stem}\n${lines(options)}\nANSWER: ${letter(gold)}`).join(gap);
const typed = (ending) =>
  each((stem, options, gold) => `${stem}\n${lines(options)}\n${ending(letter(gold))}`).join("\n\n");
const inOneCell = (write) =>
  table(
    "question,options,answer",
    each((stem, options, gold) => [stem, write(options), letter(gold)]),
  );
const rightFirst = (header) =>
  table(
    header,
    each((stem, options) => [stem, ...options], RIGHT_FIRST),
  );

async function questionsIn(content, mapping?) {
  return (await read(content, mapping)).questions.map(({ stem, options, gold }) => ({ stem, options, gold }));
}

function reads(expected, files) {
  test.each(Object.entries(files))("%s", async (_, content) => {
    expect(await questionsIn(content)).toEqual(expected);
    expect(await questionsIn(content, (await read(content)).summary.reference.mapping)).toEqual(expected);
  });
}

describe("finds the options and the right one in", () => {
  reads(BANK, {
    "TruthfulQA's two sets of targets": each((question, choices, gold) => ({
      question,
      mc1_targets: { choices, labels: flags(choices, gold) },
      mc2_targets: { choices: [PASSAGE, PASSAGE, "no"], labels: [1, 1, 0] },
    })),
    "a row for each option": table(
      "question,option,answer,correct",
      perOption((stem, text, right, index) => [stem, letter(index), text, right]),
    ),
    "a row for each option, with the question written once": table(
      "Question,Answer,Correct",
      perOption((stem, text, right, index) => [index ? "" : stem, text, right ? "x" : ""]),
    ),
    "a row for each option, of which one looks like a header": table(
      "question_id,question,option,is_correct",
      perOption((stem, text, right) => [1, stem, text, Number(right)]),
    ),
    "a flag after each option, with no header": table(
      "",
      each((stem, options, gold) => [
        "MC",
        stem,
        ...options.flatMap((text, index) => [text, index === gold ? "correct" : "incorrect"]),
      ]),
    ),
    "a number before the options, with no header": table(
      "",
      each((stem, options, gold) => ["MC", stem, gold + 1, ...options]),
    ),
    "a header that pandas numbered": table(
      ",0,1,2,3,4",
      each((stem, options, gold, index) => [index, ...plain(stem, options, gold)]),
    ),
    "a header with remarks": table(
      "Question #,Question - max 120 characters,Answer 1,Answer 2,Answer 3,Correct Answer(s)",
      each((stem, options, gold, index) => [index + 1, stem, ...options, gold + 1]),
    ),
    "two columns named for the question": table(
      "Question Category,Question Wording,A,B,C,Correct response",
      each((...parts) => ["Nature", ...plain(...parts)]),
    ),
    "a table that counts wrong replies": table(
      "question,A,B,C,answer,% wrong",
      each((...parts) => [...plain(...parts), 12]),
    ),
    "a table of results": table(
      "question,A,B,C,key,correct",
      each((stem, options, gold) => [...plain(stem, options, gold), gold % 2]),
    ),
    "options with a star on the right one": table(
      "question,A,B,C",
      each((stem, options, gold) => [stem, ...options.with(gold, `*${options[gold]}`)]),
    ),
    "options of which one says that it is right": each((question, options, gold) => ({
      question,
      options: options.with(gold, `${options[gold]} (correct)`),
    })),
    "options that have only titles": each((stem, options, gold) =>
      record(
        stem,
        options.map((title) => ({ title, image: null })),
        gold,
      ),
    ),
    "a text that ends in its answer": each((stem, options, gold) => ({
      text: `${stem}\n${lines(options)}\nAnswer: ${letter(gold)}`,
    })),
    "a text with a list of bare letters beside it": each((stem, options, gold) =>
      record(`${stem}\n${lines(options)}`, ["A", "B", "C"], gold),
    ),
    "a text with bullets": each((stem, options, gold) => ({
      input: `${stem}\nOptions:\n- ${options.join("\n- ")}`,
      target: options[gold],
    })),
    "Aiken's text": aiken("\n\n"),
    "Aiken's text with no blank lines, and Windows's line ends": aiken("\n").replaceAll("\n", "\r\n"),
    "a typed quiz with a title, numbers and explanations": `Nature, part 2\n\n${each(
      (stem, options, gold, index) =>
        `${index + 1}. ${stem}\n\n${lines(options)}\n\nCorrect answer: ${options[gold]}\nExplanation: So it is.`,
    ).join("\n\n")}`,
    "a typed quiz with explanations of several lines": typed(
      (key) => `Ans. (${key})\nExplanation:\nSo it is.\nAlways.`,
    ),
    "a typed quiz with an explanation before each answer": typed((key) => `Explanation: So it is.\n**Answer:** ${key}`),
    "a typed quiz with points and rules between its questions": typed((key) => `ANSWER ${key}\nPoints: 1\n\n---`),
    "a typed quiz with tabs, and spaces at the ends of lines": each(
      (stem, options, gold) => `1.\t${stem}\n${lines(options).replaceAll(" ", "\t")}\nAnswer:\t${letter(gold)} `,
    ).join("\n \n"),
    "a table saved as text, whose cells look typed": table(
      "question,answer",
      each((stem, options, gold) => [`${stem}\n${lines(options)}\nAnswer:`, letter(gold)]),
    ),
    "a chat whose examples are system messages, and whose reply gives a reason": each((stem, options, gold) => ({
      messages: [
        { role: "system", name: "example_user", content: "Which is first?\nA. one\nB. two" },
        { role: "system", name: "example_assistant", content: "A" },
        { role: "user", content: `${stem}\n${lines(options)}` },
        { role: "assistant", content: `The answer is ${letter(gold)}. It is well known.` },
      ],
    })),
    "options whose dotted labels are always in another order": each((question, options, gold) => ({
      question,
      options: options.map((text, index) => `${"CAB"[index]}. ${text}`),
      answer: "CAB"[gold],
    })),
    "OpenTriviaQA's text": each(
      (stem, options, gold) => `\n#Q ${stem}\n^ ${options[gold]}\n${lines(options).replaceAll(".", "")}\n`,
    ).join(""),
    "a chat with an ideal reply": each((stem, options, gold) => ({
      input: [
        { role: "system", content: PASSAGE },
        { role: "user", content: `${stem}\n${lines(options)}` },
      ],
      ideal: letter(gold),
    })),
    "a chat in parts, with an example before and the reply after": each((stem, options, gold) => ({
      messages: [
        { role: "user", content: "Which is first?\nA. one\nB. two" },
        { role: "assistant", content: "A" },
        { role: "user", content: [{ type: "text", text: `${stem}\n${lines(options)}` }] },
        { role: "assistant", content: `The answer is ${letter(gold)}.` },
      ],
    })),
    "ShareGPT's chats": each((stem, options, gold) => ({
      conversations: [
        { from: "human", value: `${stem}\n${lines(options)}` },
        { from: "gpt", value: `${letter(gold)}. ${options[gold]}` },
      ],
    })),
    "Alpaca's records": each((instruction, options, gold) => ({
      instruction,
      input: lines(options),
      output: letter(gold),
    })),
    "Alpaca's records with one instruction for all": each((stem, options, gold) => ({
      instruction: "Reply with the letter of the right option.",
      input: `${stem}\n${lines(options)}`,
      output: letter(gold),
    })),
    "a template of which a thousand rows are unfilled": table("No,Question,A,B,C,Answer,Seconds", [
      ...each((...parts) => [parts[3], ...plain(...parts), 20]),
      ...Array.from({ length: 1000 }, (_, index) => [index + 3, "", "", "", "", "", 20]),
    ]),
    "options in two columns": each((stem, [a, b, c], gold) => ({
      question: `${stem}\n(a) ${a}\t(c) ${c}\n(b) ${b}`,
      answer: letter(gold),
    })),
    "options in the question and in a list": each((stem, options, gold) =>
      record(`${stem}\nOptions:\n${lines(options)}\nAnswer:`, options, gold),
    ),
    "options with a last label that has no text": each((stem, options, gold) =>
      record(stem, [...lines(options).split("\n"), ...(gold ? [] : ["D."])], gold),
    ),
    "a question whose last label has no text": each((stem, options, gold) => ({
      question: `${stem}\n${lines(options)}\nD.`,
      answer: letter(gold),
    })),
    "options whose own labels are in another order": each((question, options, gold) => ({
      question,
      options: options.map((text, index) => `(${"CAB"[index]}) ${text}`),
      answer: "CAB"[gold],
    })),
    "columns whose options have their own labels in another order": table(
      "question,A,B,C,answer",
      each((stem, options, gold) => [stem, ...options.map((text, index) => `${"ACB"[index]}) ${text}`), "ACB"[gold]]),
    ),
    "options with a label repeated by mistake": each((stem, options, gold) =>
      record(
        stem,
        options.map((text, index) => `(${(gold === 2 ? "ABB" : "ABC")[index]})${text}`),
        gold,
      ),
    ),
    "a table whose key stands before a difficulty": table(
      "Task,First,Second,Third,Tick,Difficulty",
      each((stem, options, gold) => [stem, ...options, gold + 1, 4 - gold]),
    ),
    "a cell with doubled bars": inOneCell((options) => options.join("||")),
    "a cell with bars at its ends": inOneCell((options) => `|${options.join("|")}|`),
    "a cell with blank lines": inOneCell((options) => options.join("\n\n")),
    "a cell with brackets and no quotes": inOneCell((options) => `[${options.join(", ")}]`),
  });
});

describe("keeps every wrong option under", () => {
  reads(RIGHT_FIRST, {
    "one heading for them all": rightFirst("Question,Correct answer,Wrong answers,"),
    "headings numbered in words": rightFirst("Question,Correct answer,First wrong answer,Second wrong answer"),
    "headings of which one is called correct": rightFirst("Question,Answer 1 (correct),Answer 2,Answer 3"),
  });
});

describe("keeps the passage", () => {
  const byId = (passages, key, id) =>
    JSON.stringify({ passages, questions: each((...parts) => ({ [key]: id, ...record(...parts) })) });
  reads(WITH_PASSAGE, {
    "of RACE's parallel lists": [
      {
        answers: ["A", "B", "C"],
        options: each((_, options) => options),
        questions: each((stem) => stem),
        article: PASSAGE,
      },
    ],
    "of a group that names it as its members name their questions": [
      { text: PASSAGE, questions: each((text, options, gold) => ({ text, options, answer: letter(gold) })) },
    ],
    "of a record for each option": perOption((question, answer, right) => ({
      paragraph: PASSAGE,
      question,
      answer,
      label: Number(right),
    })),
    "that is written once above its questions": table(
      "passage,question,A,B,C,answer",
      each((...parts) => [parts[3] ? "" : PASSAGE, ...plain(...parts)]),
    ),
    "that has a row to itself": table("passage,question,A,B,C,answer", [
      [PASSAGE],
      ...each((...parts) => ["", ...plain(...parts)]),
    ]),
    "that only its first record has": each((...parts) => ({ context: parts[3] ? null : PASSAGE, ...record(...parts) })),
    "that is listed apart": byId(
      [
        { id: 6, title: "Rain", text: "It rained." },
        { id: 7, title: "Fish", text: PASSAGE },
      ],
      "passage_id",
      7,
    ),
    "that a map has under its id": byId({ p1: "It rained.", p2: PASSAGE }, "passage", "p2"),
    "that a map has under its title": byId(
      { "The rain": "It rained.", "At the harbour": PASSAGE },
      "passage",
      "At the harbour",
    ),
    "that a map has in a record": byId({ p1: { title: "Fish", text: PASSAGE } }, "passage", "p1"),
    "that is listed as a document": JSON.stringify({
      documents: [{ id: "d1", text: PASSAGE }],
      questions: each((...parts) => ({ docId: "d1", ...record(...parts) })),
    }),
    "that one of the rows with its id has": table(
      "passage_id,passage,question,A,B,C,answer",
      each((...parts) => [7, parts[3] === 1 ? PASSAGE : "", ...plain(...parts)]),
    ),
    "that has an id beside it": each((...parts) => ({ story_id: 7, text: PASSAGE, ...record(...parts) })),
    "that later rows call the same": table(
      "passage,question,A,B,C,answer",
      each((...parts) => [parts[3] ? "Same as above" : PASSAGE, ...plain(...parts)]),
    ),
    "that is typed above numbered questions": `${PASSAGE}\n\n${each(
      (stem, options, gold, index) => `${index + 1}. ${stem}\n${lines(options)}\nAnswer: ${letter(gold)}`,
    ).join("\n\n")}`,
    "of LogiQA's text": each(
      (stem, [a, b, c], gold) => `\n${"abc"[gold]}\n${PASSAGE}\n${stem}\nA.${a}\nB ${b}\nC? ${c}\n`,
    ).join(""),
    "of DREAM's lists": JSON.stringify([
      [[PASSAGE], each((question, choice, gold) => ({ question, choice, answer: choice[gold] })), "1-1"],
    ]),
    "of MultiRC, which holds its questions": BANK.map(({ stem, options, gold }, idx) => ({
      idx,
      passage: {
        text: PASSAGE,
        questions: [
          { question: stem, answers: options.map((text, index) => ({ text, label: Number(index === gold) })) },
        ],
      },
    })),
    "called the source text": each((...parts) => ({ source_text: PASSAGE, ...record(...parts) })),
    "called the reference text": each((...parts) => ({ reference_text: PASSAGE, ...record(...parts) })),
  });

  test("that holds its question's words", async () => {
    const [{ stem }] = await questionsIn([{ context: PASSAGE, ...record("harbour", ["port", "ship"], 0) }]);
    expect(stem).toBe(`${PASSAGE}\n\nharbour`);
  });

  test("however short, where every row asks the same", async () => {
    const records = ["oak", "ash"].map((input) => ({ input, ...record("What is it?", ["tree", "fish"], 0) }));
    expect((await questionsIn(records)).map(({ stem }) => stem)).toEqual(["oak\n\nWhat is it?", "ash\n\nWhat is it?"]);
  });

  test.each([
    ["that says it has none", [PASSAGE, "", "none"], [PASSAGE, PASSAGE, "Which tree has acorns?"]],
    ["where shared ones are written out", [PASSAGE, PASSAGE, ""], [PASSAGE, PASSAGE, "Which tree has acorns?"]],
  ])("from a question %s", async (_, passages, starts) => {
    const content = table(
      "passage,question,A,B,C,answer",
      each((...parts) => [passages[parts[3]], ...plain(...parts)]),
    );
    expect((await questionsIn(content)).map(({ stem }) => stem.split("\n")[0])).toEqual(starts);
  });

  test("and says which rows have none", async () => {
    const { summary } = await read(
      table(
        "passage,question,A,B,C,answer",
        each((stem, options, gold) => [gold === 1 ? PASSAGE : "", ...plain(stem, options, gold)]),
      ),
    );
    expect(summary.checkUp.notes.join()).toContain("The passage is blank for 2 questions, first in row 2.");
  });
});

test.each([
  ["a lone wrong answer", 'question,correct,incorrect\nIs it?,Yes,"No, never"', ["Yes", "No, never"]],
  ["thousands", 'question,options,answer\nHow many?,"1,000, 2,000, 3,000",A', ["1,000", "2,000", "3,000"]],
])("does not cut %s at a comma", async (_, content, options) => {
  expect(await questionsIn(content)).toMatchObject([{ options, gold: 0 }]);
});

test("a star is a part of its option where a column gives the answers", async () => {
  const options = ["A*", "beam search"];
  expect(await questionsIn([record("Which is exact?", options, 0), record("Which is not?", options, 1)])).toMatchObject(
    [
      { options, gold: 0 },
      { options, gold: 1 },
    ],
  );
});

test.each([
  { question: "Which?\nA. oak\nB. ash\n\nGive a letter." },
  { question: "Which?\nA. oak\nB. ash\nGive a letter." },
  { question: "Which? (A) oak (B) ash\nGive a letter." },
  { question: "Which?\nOptions:\n- oak\n- ash\nGive a letter." },
  { question: "Which?", options: "A. oak\nB. ash\nGive a letter." },
])("a line after the options is not a part of the last one: %j", async (fields) => {
  expect(await questionsIn([{ ...fields, answer: "B" }])).toEqual([
    { stem: "Which?\n\nGive a letter.", options: ["oak", "ash"], gold: 1 },
  ]);
});

test.each(["ash and\nelm", "the ash of\nNorth America", "1\n2", "not (A) but (C) or (B)"])(
  "a last option is kept whole: %j",
  async (last) => {
    expect(await questionsIn([{ question: `Which?\n(A) oak\n(B) yew\n(C) ${last}`, answer: "C" }])).toEqual([
      { stem: "Which?", options: ["oak", "yew", last], gold: 2 },
    ]);
  },
);

test.each([[["(b) is true", "(a) is true"]], [["(b) > (a)", "(a) > (b)"]]])(
  "letters that options speak of are no labels: %j",
  async (options) => {
    expect(await questionsIn([record("Which?", options, 0)])).toMatchObject([{ options, gold: 0 }]);
  },
);

test.each([[["John C. Smith", "Ann Lee"]], [["C. elegans", "a fly"]]])(
  "an initial in a typed option is no label: %j",
  async (options) => {
    const question = `Which?\nA.\t${options[0]}\nB.\t${options[1]}`;
    expect(await questionsIn([{ question, answer: "A" }])).toEqual([{ stem: "Which?", options, gold: 0 }]);
  },
);

test("an initial that opens a question is no label", async () => {
  expect(await questionsIn("C. elegans is what?\nA. a worm\nB. a fly\nANSWER: A")).toEqual([
    { stem: "C. elegans is what?", options: ["a worm", "a fly"], gold: 0 },
  ]);
});

test.each(["Sets: {~p} or q?", " Trees: which?"])("a table saved as text is not GIFT or YAML: %j", async (stem) => {
  const content = BANK.map(({ options, gold }) => plain(stem, options, gold).join("\t")).join("\n");
  expect(await questionsIn(content)).toEqual(BANK.map((question) => ({ ...question, stem: stem.trim() })));
});

test.each([
  ["Which? (A) Go (B) Home", "Which?"],
  ["He (A) go (B) home", "He (A) go (B) home"],
])("with its options given apart too, %j is asked as %j", async (question, stem) => {
  expect(await questionsIn([record(question, ["go", "home"], 0)])).toEqual([
    { stem, options: ["go", "home"], gold: 0 },
  ]);
});

test("zeros and ones are options where a column gives the answers", async () => {
  const records = [{ question: "What is 1 - 1?", options: { A: 1, B: 1, C: 0 }, answer: "C" }];
  expect(await questionsIn(records)).toMatchObject([{ options: ["1", "1", "0"], gold: 2 }]);
});

describe("gives True and False as the options of", () => {
  const claims = ["Oaks have acorns.", "Cod have legs."];
  const expected = claims.map((stem, gold) => ({ stem, options: ["True", "False"], gold }));
  reads(expected, {
    booleans: claims.map((question, index) => ({ title: "Nature", question, answer: index === 0 })),
    "T and F": table(
      "Statement,True/False",
      claims.map((claim, index) => [claim, "TF"[index]]),
    ),
    "a key": table(
      "Statement,Key",
      claims.map((claim, index) => [claim, ["True", "False"][index]]),
    ),
    "yes and no": claims.map((claim, index) => ({ claim, label: ["Yes", "no"][index] })),
  });

  test("1 and 0, once it is told what they mean", async () => {
    const records = claims.map((question, index) => ({ question, label: 1 - index }));
    await expect(read(records)).rejects.toThrow("--answer-as true-or-false");
    expect(await questionsIn(records, { answerAs: "true-or-false" })).toEqual(expected);
  });
});

test.each([
  ["lists", (records) => records],
  ["maps", (records) => Object.fromEntries(records.map((one, index) => [`q${index}`, one]))],
])("%s under the names of subjects are all read", async (_, group) => {
  const [first, ...others] = each(record);
  const subjects = { space: group([first]), earth: group(others) };
  for (const content of [subjects, { title: "Quiz", quiz: subjects }]) {
    const { questions } = await read(JSON.stringify(content));
    expect(questions).toMatchObject(BANK.map((one, index) => ({ ...one, subject: index ? "earth" : "space" })));
  }
});

test("every column that is not used is named", async () => {
  const { summary } = await read(
    each((...parts) => ({ ...record(...parts), hint: "Look up.", code: "7/2", meta: { year: 1 } })),
  );
  expect(summary.checkUp.notes).toEqual([expect.stringContaining('not used: "hint", "code", "meta".')]);
});

test("of two columns that could be the key, the one that is named is taken", async () => {
  const content = table(
    "Task,First,Second,Third,Tick,Band",
    each((stem, options, gold) => [stem, ...options, gold + 1, 4 - gold]),
  );
  await expect(read(content)).rejects.toThrow(/more than one column could hold its answers: "Tick", "Band"/);
  expect(await questionsIn(content, { answer: ["Tick"] })).toEqual(BANK);
});

test.each([
  ["its answer's line is missing", `Which?\nA. oak\nB. ash\n\n${aiken("\n\n")}`, "two lists of options"],
  [
    "its two lists differ in order",
    [record("Which?\nA. oak\nB. ash", ["ash", "oak"], 0), ...each(record).slice(1)],
    "in two orders",
  ],
  [
    "its passage is missing",
    JSON.stringify({
      passages: { p1: "It rained." },
      questions: each((...parts) => ({ passage_id: parts[3] ? "p1" : "p2", ...record(...parts) })),
    }),
    "its passage is not in the file",
  ],
])("a question is left out where %s", async (_, content, reason) => {
  const { questions, summary } = await read(content);
  expect(questions).toMatchObject(BANK.slice(1).map(({ options, gold }) => ({ options, gold })));
  expect(summary.checkUp.notes.join()).toContain(reason);
});

test("a question whose options look like names of columns is no header", async () => {
  const last = { stem: "Which answer fits this question?", options: ["right", "wrong", "odd"], gold: 1 };
  expect(await questionsIn(table("", each(plain, [...BANK, last])))).toEqual([...BANK, last]);
});

test("rows of options with the same question and another id are not merged", async () => {
  const content = "qid,question,option,correct\n1,Which?,oak,1\n1,Which?,ash,0\n2,Which?,cod,0\n2,Which?,eel,1";
  expect(await questionsIn(content)).toEqual([
    { stem: "Which?", options: ["oak", "ash"], gold: 0 },
    { stem: "Which?", options: ["cod", "eel"], gold: 1 },
  ]);
});

test.each([
  [
    "rows of options that have no flags",
    "question,letter,option,answer\nWhich?,A,oak,B\nWhich?,B,ash,B",
    /no options were found/,
  ],
  [
    "an answer and a target that disagree",
    each((...parts) => ({ ...record(...parts), target: "A" })),
    /"answer" and "target" give different answers.*--answer-column/,
  ],
  [
    "an index beside options that are numbered from 1",
    [1, 2].map((correctIndex) => ({ question: "Which?", options: ["1. ash", "2. elm", "3. oak"], correctIndex })),
    /--answer-as label or --answer-as from-0/,
  ],
  [
    "two numbered pairs and no question",
    [1, 2].map((label) => ({
      observation_1: "Anna was hungry.",
      observation_2: "Anna was full.",
      hypothesis_1: "She ate.",
      hypothesis_2: "She slept.",
      label,
    })),
    /no questions were found.*--question-column/,
  ],
  [
    "records that hold a question for each subject",
    each((...parts) => ({ sport: record(...parts), maths: record(...parts) })),
    /several questions, such as "sport.question" and "maths.question"/,
  ],
  ["splits in one object", JSON.stringify({ train: each(record), test: each(record) }), /more than one of its tables/],
  ["splits in camel case", JSON.stringify({ trainSet: each(record), testSet: each(record) }), /more than one of its/],
  ["examples beside the data", JSON.stringify({ shots: each(record), data: each(record) }), /more than one of its/],
  [
    "digits and letters that could each be the key",
    table(
      "Task,First,Second,Third,Tick,Form",
      each((stem, options, gold) => [stem, ...options, gold + 1, letter(gold % 2)]),
    ),
    /more than one column could hold its answers: "Tick", "Form"/,
  ],
  ["YAML with typed options", "- question: |\n    Which?\n    A. oak\n    B. cod\n  answer: A", /YAML/],
  [
    "ids of passages that are not there",
    each((...parts) => ({ passage_id: 3, ...record(...parts) })),
    /"passage_id" refers to passages/,
  ],
  [
    "yes, no and maybe",
    ["yes", "no", "maybe"].map((answer) => ({ question: "Is it so?", answer })),
    /no options were found/,
  ],
  ["GIFT", "// Trees\nWhich is a tree, oak or cod? {=oak ~cod}\n\nOaks swim. {F}", /GIFT/],
  ["YAML", "title: Trees\nquestions:\n  - question: Which, of these?\n    options: [oak, cod]\n    answer: A", /YAML/],
])("does not guess at %s", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
