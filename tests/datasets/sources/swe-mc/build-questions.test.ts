import { setImmediate } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { times } from "../../../../src/core/lists.ts";
import { buildSweMc } from "../../../../src/datasets/sources/swe-mc/build-questions.ts";
import { REASONS } from "../../../../src/datasets/sources/swe-mc/skip-reasons.ts";
import { instanceOf, madeUpInstances, patchOf } from "../../../support/swe-bench.ts";

const COMMIT = "a".repeat(40);

// In file order, with their lengths in characters.
const IMPORTS = "import os"; // 9
const LOAD = "def load(path):\n    text = read(path)\n    return text"; // 53
const BOX = "class Box:\n    size = 1"; // 23
const OPEN = "    def open(self):\n        return True"; // 39
const SHUT = "    def shut(self):\n        pass"; // 32
const MAIN = "main()"; // 6
const SOURCE = `${IMPORTS}\n\n\n${LOAD}\n\n\n${BOX}\n\n${OPEN}\n\n${SHUT}\n\n\n${MAIN}\n`;

const change = (from, to, source = SOURCE, context = 3) => patchOf("box.py", source, source.replace(from, to), context);
const INSTANCE = {
  id: "box-1",
  repo: "pallets/flask",
  commit: COMMIT,
  patch: change("return text", "return text.strip()"),
  statement: "It breaks.",
};

/** The question that one instance gives, or the reason that it gives none. */
async function outcomeOf({ source = SOURCE, chunks = 3, ...fields }) {
  const { questions, leftOut } = await buildSweMc([{ ...INSTANCE, ...fields }], chunks, {
    fetchSource: async () => source,
  });
  return questions[0] ?? leftOut[0].reason;
}

async function answerOf(fields) {
  const outcome = await outcomeOf(fields);
  return typeof outcome === "string" ? outcome : outcome.options[outcome.gold];
}

describe("a question", () => {
  test("has the statement as its stem, trimmed and with Unix line ends", async () => {
    expect(await outcomeOf({ statement: " Title\r\n\r\n    code\r\n" })).toEqual({
      id: "box-1",
      stem: "Title\n\n    code",
      options: [IMPORTS, LOAD, MAIN],
      gold: 1,
      subject: null,
    });
  });

  test.each([
    [2, [LOAD, MAIN], 0],
    [4, [IMPORTS, LOAD, BOX, MAIN], 1],
    [5, [IMPORTS, LOAD, BOX, SHUT, MAIN], 1],
    [6, [IMPORTS, LOAD, BOX, OPEN, SHUT, MAIN], 1],
  ])("of %i options has the changed chunk and the shortest others, in file order", async (chunks, options, gold) => {
    expect(await outcomeOf({ chunks })).toMatchObject({ options, gold });
  });

  test("counts length in code points, and takes the earlier of equals", async () => {
    // 17, 16 and 16 code points, but 17, 18 and 16 UTF-16 units.
    const source = "def a(): 'eleven'\ndef b(): '😀😀one'\ndef c(): 'three'\nx = 1\n";
    const { options } = await outcomeOf({ source, patch: change("x = 1", "x = 2", source), chunks: 2 });
    expect(options).toEqual(["def b(): '😀😀one'", "x = 1"]);
  });

  test("never offers a copy of the right answer", async () => {
    const source = "class A:\n    def f(): 1\nclass LongerName:\n    def f(): 1\n";
    const patch = change(/1\n$/, "2\n", source);
    expect(await outcomeOf({ source, patch })).toMatchObject({
      options: ["class A:", "class LongerName:", "    def f(): 1"],
      gold: 2,
    });
    expect(await outcomeOf({ source, patch, chunks: 4 })).toBe(REASONS.fewChunks);
  });

  test.each([1, 2.5, NaN])("cannot have %d options", async (chunks) => {
    await expect(outcomeOf({ chunks })).rejects.toThrow(RangeError);
  });
});

describe.each([3, 0])("with %i lines of context", (context) => {
  test.each([
    ["a replaced first line", "def load(path)", "def load(path, mode)", LOAD],
    ["a deleted line", "    text = read(path)\n", "", LOAD],
    ["a function deleted with the blank line after it", `${OPEN}\n\n`, "", OPEN],
    ["a replacement that brings a new function", "return text\n", "return tidy(text)\ndef tidy(text): pass\n", LOAD],
    ["a line inserted inside a function", "    return text\n", "    log(text)\n$&", LOAD],
    ["a function inserted inside a function", "    return text\n", "    def log(): pass\n$&", LOAD],
    ["a line inserted after a function's last", "        pass\n", "$&        log()\n", SHUT],
    ["a decorator inserted above a method", "    def open", "    @property\n$&", OPEN],
    ["a class attribute inserted just above a method", "    def open", "    name = 'box'\n$&", BOX],
    ["an import inserted just above a function", "def load", "import re\n$&", IMPORTS],
    ["a line inserted at the top of the file", /^/, "import re\n", IMPORTS],
    ["a line inserted at the end of the file", /$/, "exit()\n", MAIN],
  ])("%s is placed in its chunk", async (_, from, to, answer) => {
    expect(await answerOf({ patch: change(from, to, SOURCE, context) })).toBe(answer);
  });

  test.each([
    ["a new method between two others", "    def shut", "    def lock(self):\n        pass\n\n$&"],
    ["a new statement between two definitions", "class Box", "LIMIT = 3\n\n\n$&"],
    ["a blank line between two methods", "    def shut", "\n$&"],
  ])("%s changes no existing chunk", async (_, from, to) => {
    expect(await answerOf({ patch: change(from, to, SOURCE, context) })).toBe(REASONS.noChunk);
  });
});

test("a new function that the diff shows as starting inside an old one changes no existing chunk", async () => {
  const source = "import os\n@cache\ndef f(): pass\nmain()\n";
  const patch = "--- a/box.py\n+++ b/box.py\n@@ -2,2 +2,4 @@\n @cache\n+def new(): pass\n+@cache\n def f(): pass\n";
  expect(await answerOf({ source, patch })).toBe(REASONS.noChunk);
});

test("appending to a file with no final newline is an insertion", async () => {
  const source = "import os\ndef f(): pass\ndef g():\n    pass";
  expect(await answerOf({ source, patch: change(/$/, "\n    log()\n", source) })).toBe("def g():\n    pass");
  expect(await answerOf({ source, patch: change(/$/, "\ndef h(): pass\n", source) })).toBe(REASONS.noChunk);
});

test("a patch of a Windows file fits it with or without its byte order mark and carriage returns", async () => {
  const source = `\uFEFF${SOURCE.replaceAll("\n", "\r\n")}`;
  const patch = change("import os", "import re", source);
  expect(await answerOf({ source, patch })).toBe(IMPORTS);
  expect(await answerOf({ source: SOURCE, patch })).toBe(IMPORTS);
});

describe("an instance is left out", () => {
  const header = (from, to = from) => `diff --git a/${from} b/${to}\n`;
  const created = `${header("new.py")}new file mode 100644\n--- /dev/null\n+++ b/new.py\n@@ -0,0 +1 @@\n+x = 1\n`;
  const deleted = `${header("old.py")}deleted file mode 100644\n--- a/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x = 1\n`;
  const renamed = `${header("old.py", "new.py")}similarity index 100%\nrename from old.py\nrename to new.py\n`;

  test.each([
    ["a GPL repository", { repo: "pylint-dev/pylint" }, "licence"],
    ["a BSD-2 repository", { repo: "sphinx-doc/sphinx" }, "licence"],
    ["a blank statement", { statement: " \r\n" }, "noStatement"],
    ["an empty patch", { patch: "" }, "unreadablePatch"],
    ["prose in place of a patch", { patch: "See the pull request.\n" }, "unreadablePatch"],
    ["a patch that is cut short", { patch: INSTANCE.patch.slice(0, -30) }, "unreadablePatch"],
    ["a patch of two files", { patch: INSTANCE.patch + patchOf("lid.py", "x = 1\n", "x = 2\n") }, "manyFiles"],
    ["a changed file and a renamed one", { patch: INSTANCE.patch + renamed }, "manyFiles"],
    ["a new file", { patch: created }, "wholeFile"],
    ["a deleted file", { patch: deleted }, "wholeFile"],
    ["a renamed file", { patch: renamed }, "wholeFile"],
    ["a file that is not Python", { patch: patchOf("setup.cfg", "x = 1\n", "x = 2\n") }, "notPython"],
    ["a change of mode alone", { patch: `${header("box.py")}old mode 100644\nnew mode 100755\n` }, "notPython"],
    ["two hunks", { patch: change(/import os|main\(\)/g, "x = 1") }, "manyStretches"],
    ["an unchanged line between two changes", { patch: change(/load|return text/g, "x") }, "manyStretches"],
    ["a branch in place of a commit", { commit: "main" }, "badAddress"],
    ["a path that leaves the repository", { patch: patchOf("../box.py", "x = 1\n", "x = 2\n") }, "badAddress"],
  ])("before any fetch, for %s", async (_, fields, reason) => {
    const fetchSource = vi.fn();
    expect(await buildSweMc([{ ...INSTANCE, ...fields }], 3, { fetchSource })).toEqual({
      questions: [],
      leftOut: [{ id: "box-1", reason: REASONS[reason] }],
    });
    expect(fetchSource).not.toHaveBeenCalled();
  });

  test.each([
    ["a file that the host lacks", { source: null }, "noFile"],
    ["a file that differs in a line of context", { source: SOURCE.replace("read", "fetch") }, "mismatch"],
    ["a file whose lines are one further down", { source: `\n${SOURCE}` }, "mismatch"],
    ["a file that does not parse", { source: `${SOURCE}x = (\n` }, "unparsed"],
    ["an insertion after which the file does not parse", { patch: change(/$/, "x = (\n") }, "unparsed"],
    ["one chunk too few", { chunks: 7 }, "fewChunks"],
  ])("for %s", async (_, fields, reason) => {
    expect(await outcomeOf(fields)).toBe(REASONS[reason]);
  });

  test("for a deletion of two functions", async () => {
    const source = "import os\ndef f(): pass\ndef g(): pass\nmain()\n";
    expect(await outcomeOf({ source, patch: change(/def.*\n/g, "", source) })).toBe(REASONS.manyChunks);
  });

  test("for an insertion that ends one function and decorates the next", async () => {
    const source = "import os\ndef f():\n    a()\ndef g(): pass\n";
    expect(await outcomeOf({ source, patch: change("def g", "    b()\n@cache\n$&", source) })).toBe(REASONS.manyChunks);
  });
});

describe("fetching", () => {
  const inFiles = (count) => times(count, (index) => ({ ...INSTANCE, id: `${index}`, commit: `${index}`.repeat(40) }));

  test("asks once for a file that instances share, at its base commit, and counts files", async () => {
    const [fetchSource, onProgress] = [vi.fn(async () => SOURCE), vi.fn()];
    const { questions } = await buildSweMc([INSTANCE, { ...INSTANCE, id: "box-2" }], 3, { fetchSource, onProgress });
    expect(questions.map(({ id }) => id)).toEqual(["box-1", "box-2"]);
    expect(fetchSource.mock.calls).toEqual([[`https://raw.githubusercontent.com/pallets/flask/${COMMIT}/box.py`]]);
    expect(onProgress.mock.calls).toEqual([
      [0, 1],
      [1, 1],
    ]);
  });

  test("keeps the instances' order whichever file arrives first", async () => {
    const arrivals = [];
    const building = buildSweMc(inFiles(3), 3, { fetchSource: () => new Promise((resolve) => arrivals.push(resolve)) });
    for (const arrive of arrivals.toReversed()) arrive(SOURCE);
    expect((await building).questions.map(({ id }) => id)).toEqual(["0", "1", "2"]);
  });

  test("takes four files at once, and a failure ends the build with no further fetch or progress", async () => {
    const [fetches, onProgress] = [[], vi.fn()];
    const fetchSource = () => new Promise((resolve, reject) => fetches.push({ resolve, reject }));
    const building = buildSweMc(inFiles(9), 3, { fetchSource, onProgress });
    const failure = new Error("The network is down.");
    fetches[1].reject(failure);
    await expect(building).rejects.toBe(failure);

    for (const { resolve } of fetches) resolve(SOURCE);
    await setImmediate();
    expect(fetches).toHaveLength(4);
    expect(onProgress.mock.calls).toEqual([[0, 9]]);
  });
});

test.each([10, 20, 30])("the made-up records give four questions of %i options, and four reasons", async (chunks) => {
  const { records, sources } = madeUpInstances();
  const fetchSource = async (url) => sources.get(url) ?? null;
  const { questions, leftOut } = await buildSweMc(records.map(instanceOf), chunks, { fetchSource });
  expect(questions.map(({ options, gold }) => [options.length, options[gold].split("(")[0]])).toEqual(
    [7, 20, 33, 2].map((step) => [chunks, `def step_${step}`]),
  );
  expect(leftOut.map(({ reason }) => reason)).toEqual([
    REASONS.licence,
    REASONS.manyStretches,
    REASONS.fewChunks,
    REASONS.noFile,
  ]);
});
