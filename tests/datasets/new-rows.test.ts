// Rows to be answered, from their file to the CSV that is written back.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readNewRows } from "../../src/datasets/read-new-rows.ts";
import { writeAnsweredRows } from "../../src/exports/answered-rows.ts";
import { csvRows } from "../support/csv.ts";

const CLASSES = [{ name: "card" }, { name: "loan" }];
const fileOf = (text, name = "rows.csv") => ({ name, bytes: Buffer.from(text) });

/** Answers each row with its own text. */
async function roundTrip(file, mapping = { question: "text" }, classes = CLASSES) {
  const table = await readNewRows(file, mapping, classes ?? undefined);
  const answers = table.rows.map(({ question: { stem = null, options = [] } }) => {
    return { answer: stem, runnerUp: options.at(-1), confidence: stem && 0.5 };
  });
  const { content, notes } = writeAnsweredRows(table, answers);
  return { rows: csvRows(await content.text()), notes: [...table.notes, ...notes], table };
}

const ADDED = ["answer", "runner_up", "confidence"];
const answered = (text) => [text, "loan", "0.5000"];
const CLEAN = [
  ["id", "text", ...ADDED],
  ["1", "Où, merci?", ...answered("Où, merci?")],
  ["2", "Hi", ...answered("Hi")],
];

test.each([
  ["plain CSV", fileOf('id,text\n1,"Où, merci?"\n2,Hi\n')],
  ["blank lines at the end", fileOf('id,text\r\n1,"Où, merci?"\r\n2,Hi\r\n\r\n\r\n')],
  ["a title and semicolons", fileOf("Tickets of May;\n;\nid;text\n1;Où, merci?\n2;Hi")],
  ["UTF-16 with tabs", fileOf(Buffer.from("\uFEFFid\ttext\n1\tOù, merci?\n2\tHi\n", "utf16le"), "rows.txt")],
  ["JSON Lines", fileOf('{"id":1,"text":"Où, merci?"}\n\n{"text":"Hi","id":2}\n', "rows.jsonl")],
])("%s is written back as the same table", async (_, file) => {
  expect((await roundTrip(file)).rows).toEqual(CLEAN);
});

test("no row is dropped: empty ones anywhere, one with no text, and one with too many cells", async () => {
  const { rows, table } = await roundTrip(fileOf("id,text\n,\n1,Hi\n\n2,\n3,Hello, you\n,\n"));
  const blank = ["", "", ""];
  expect(rows).toEqual([
    ["id", "text", "column 3", ...ADDED],
    ["", "", "", ...blank],
    ["1", "Hi", "", ...answered("Hi")],
    ["", "", "", ...blank],
    ["2", "", "", ...blank],
    ["3", "Hello", " you", ...blank],
    ["", "", "", ...blank],
  ]);
  expect(table.rows[3]).toMatchObject({ place: "row 5", question: "its text is blank" });
});

test.each([{ question: "text" }, {}])("one column of texts is not split at their punctuation (%o)", async (mapping) => {
  const { rows } = await roundTrip(fileOf('text\nHi, you\nWell, a; b\n"One, ""two"""\n""\n'), mapping);
  expect(rows.map(([text]) => text)).toEqual(["text", "Hi, you", "Well, a; b", 'One, "two"', ""]);
});

test("a formula stays text, and a signed number stays a number", async () => {
  const formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "- hello", "-$A$1", "-$1:$1"];
  const numbers = ["-5", "-12.50", "+3", "-1e-5", "-1,200.5", "-4%", "007", "-$1,200.46", "-3,50 €"];
  const cells = [...formulas, ...numbers];
  const { rows } = await roundTrip(fileOf(`text,=name\n${cells.map((cell) => `=x,"${cell}"`).join("\n")}`));
  expect(rows.map((row) => row[1])).toEqual(["'=name", ...formulas.map((cell) => `'${cell}`), ...numbers]);
  expect(rows[1][2]).toBe("'=x");
});

test("a column called answer is kept, and filled only if it is empty", async () => {
  const kept = await roundTrip(fileOf("text,answer\nHi,card\nHo,\n"));
  expect(kept.rows.slice(0, 2)).toEqual([
    ["text", "answer", "answer#2", "runner_up", "confidence"],
    ["Hi", "card", ...answered("Hi")],
  ]);
  expect(kept.notes).toEqual(['The file has a column "answer", so the new one is "answer#2".']);
  expect((await roundTrip(fileOf("answer,text\n,Hi\n"))).rows[1]).toEqual(["Hi", "Hi", "loan", "0.5000"]);
});

test("a missing column is named, and an unknown class is noted", async () => {
  await expect(roundTrip(fileOf("id,texts\n1,Hi\n2,Ho"))).rejects.toThrow(
    'it has no column "text". Did you mean "texts"? --question-column takes "id", "texts".',
  );
  const { rows, notes } = await roundTrip(fileOf("text,kind\nHi,card\nHo,pets"), {
    question: "text",
    answer: ["kind"],
  });
  expect(rows[2]).toEqual(["Ho", "pets", ...answered("Ho")]);
  expect(notes).toEqual([expect.stringContaining('In 1 row, "kind" has an unknown class, such as "pets"')]);
});

test("a question is answered whatever its key says, and one without options is left blank", async () => {
  const { rows } = await roundTrip(fileOf("question,A,B,key\nWhy?,x,y,Q\nHow?,x,,A\nWho?,u,v,B"), {}, null);
  expect(rows.slice(1).map((row) => row.slice(3, 6))).toEqual([
    ["Q", "Why?", "y"],
    ["A", "", ""],
    ["B", "Who?", "v"],
  ]);
});

test("a cell that looks like a column's name is not taken for the header", async () => {
  const file = fileOf("ref,complaint,channel\n1,Lost my card,phone\n2,Loan please,text\n3,What now,email\n");
  const { rows } = await roundTrip(file, {});
  expect(rows.map((row) => row[3])).toEqual(["answer", "Lost my card", "Loan please", "What now"]);
  await expect(roundTrip(file)).rejects.toThrow('it has no column "text"');
});

test.each([[null], [CLASSES]])("a row gets the passage that a run would give it (classes: %j)", async (classes) => {
  const [first, second] = ["Once upon a time there was a story", "Another story has quite a few more words"];
  const read = async (...lines) => {
    const mapping = { question: "question", passage: ["passage"] };
    const { rows, notes } = await roundTrip(fileOf(lines.join("\n")), mapping, classes);
    return { stems: rows.slice(1).map((row) => row.at(-3)), notes };
  };
  const header = "passage,question,A,B";
  const byId = await read(`passage_id,${header}`, `p1,${first},Why?,x,y`, `p2,${second},Who?,x,y`, "p1,,How?,x,y");
  expect(byId.stems.at(-1)).toBe(`${first}\n\nHow?`);
  expect(await read(header, `${first},Why?,x,y`, ",How?,x,y")).toEqual({
    stems: [`${first}\n\nWhy?`, `${first}\n\nHow?`],
    notes: [expect.stringContaining('1 question took the "passage" of the row above')],
  });
});

test("a file in which every row is faulty is refused with the first fault", async () => {
  await expect(roundTrip(fileOf("id,text\n1,Hi,you\n2,Ho,there"))).rejects.toThrow("In row 2, it has 3 cells");
});

test("a workbook and a Parquet file are written back whole", async () => {
  const fixture = (name) => fileOf(readFileSync(`tests/fixtures/files/${name}`), name);
  expect((await roundTrip(fixture("tickets.xlsx"))).rows).toEqual([
    ["id", "text", "day", ...ADDED],
    ["007", "Lost my\ncard, help", "2026-01-05", ...answered("Lost my\ncard, help")],
    ["", "", "", "", "", ""],
    ["1234567890123456", "Hi", "", ...answered("Hi")],
  ]);
  expect((await roundTrip(fixture("tickets.parquet"))).rows).toEqual([
    ["id", "text", "day", ...ADDED],
    ["9007199254740993", "Hi", "2026-01-05", ...answered("Hi")],
    ["", "", "", "", "", ""],
  ]);
});

test("a record's lists are written as JSON", async () => {
  const { rows } = await roundTrip(
    fileOf('{"question":"Why?","choices":["x","y"],"seen":true}', "rows.jsonl"),
    {},
    null,
  );
  expect(rows[1]).toEqual(["Why?", '["x","y"]', "true", "Why?", "y", "0.5000"]);
});

test("a question is not answered from its wrong options alone", async () => {
  const file = fileOf("question,correct_answer,distractor1,distractor2\nWhy?,x,y,z\nWho?,u,v,w");
  await expect(roundTrip(file, {}, null)).rejects.toThrow("Name them all (--option-columns).");
  const { rows } = await roundTrip(file, { options: ["distractor1", "distractor2", "correct_answer"] }, null);
  expect(rows[1].slice(4, 6)).toEqual(["Why?", "x"]);
});
