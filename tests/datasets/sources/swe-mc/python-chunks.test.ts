import { describe, expect, test } from "vitest";
import { splitLines } from "../../../../src/datasets/sources/swe-mc/parse-patch.ts";
import { splitIntoChunks } from "../../../../src/datasets/sources/swe-mc/python-chunks.ts";

const textsOf = (source) => splitIntoChunks(splitLines(source))?.map(({ text }) => text) ?? null;

/** Each case is its chunks. The file is these joined, so every cut is written where it is expected. */
const CASES = {
  "a file with no definitions is one chunk": ["import os\n\nx = 1"],
  "code before, between and after functions makes chunks of its own": [
    "import os",
    "def f():\n    return 1",
    "x = f()",
    "def g(): return 2",
    "print(x)",
  ],
  "decorators go with their function, however many lines they take": [
    "x = 1",
    "@first\n# why\n\n@second(\n    1,\n)\ndef f():\n    pass",
  ],
  "decorators go with their class or method": [
    "@dataclass\nclass A:\n    x: int",
    "    @property\n    def y(self):\n        return 1",
  ],
  "a line that starts with the matrix operator is no decorator": ["x = (a\n@ b)", "def f():\n    pass"],
  "a class is cut around its methods and inner classes": [
    'class A:\n    """About A."""',
    "    def f(self):\n        pass",
    "    size = 3",
    "    class Meta:\n        abstract = True",
    "    name = 'a'",
  ],
  "a function is cut around the functions inside it": [
    "def outer():\n    x = 1",
    "    def middle():",
    "        def inner():\n            return x",
    "        return inner",
    "    return middle",
  ],
  "definitions under if and else are cut out too": [
    "if WINDOWS:",
    "    def f():\n        pass",
    "else:",
    "    def f():\n        return 1",
  ],
  "async functions are cut, and async statements and lambdas are not": [
    "@route\nasync def f():\n    async with lock:\n        async for x in xs:\n            await x",
    "g = lambda: 1\nh = 2",
  ],
  "a function ends at its last code, so comments after it belong to what follows": [
    "def f():\n    return 1  # on the line",
    "    # indented\n# about g",
    "def g():\n    pass",
  ],
  "a comment at the margin does not end a function": ["def f():\n    x = 1\n# x = 2\n    return x"],
  "quotes, brackets and keywords in comments count for nothing": ["# def f(): it's (\nx = 1", "def g():\n    pass"],
  "strings that look like code are not cut": [
    `TEMPLATE = '''\n@cache\ndef f():\n    """Doc."""\n'''`,
    `def g():\n    return """\nclass A:\n    pass\n"""`,
    `x = "def h(): # (" + '\\'' + r"\\\\"`,
  ],
  "a function that ends in a string ends at its closing quotes, whatever the string holds": [
    'def f():\n    """One\\n\n    two\n    """',
    'def g():\n    return f"""{x}\n    two\n    """',
    "y = 1",
  ],
  "names that start like keywords are not definitions": ["default = 1\nclasses = 2\nasync_def = 3"],
  "brackets and backslashes carry a function past the margin": [
    "def f(\n    a,\n):\n    x = [\n1,\n]\n    return x + \\\na",
    "y = 1",
  ],
  "tabs indent as spaces do": ["class A:", "\tdef f(self):\n\t\tpass", "\tx = 1"],
  "a bare yield, which the grammar lacks, moves no cut": ["def f():\n    yield", "def g():\n    pass"],
  "Python 2 is cut as Python 3 is": [
    "def f():\n    try:\n        print 'a'\n    except IOError, error:\n        pass",
    "x = 1",
  ],
};

test.each(Object.entries(CASES))("%s", (_, chunks) => {
  expect(textsOf(chunks.join("\n"))).toEqual(chunks);
  expect(textsOf(`${chunks.join("\n\n\n")}\n`)).toEqual(chunks);
});

test("a chunk spans the blank lines around it without showing them, and blank chunks are dropped", () => {
  const lines = ["", "import os", "", "def f():", "    pass", "  ", "", "def g():", "    pass", ""];
  expect(splitIntoChunks(lines)).toEqual([
    { start: 0, end: 3, text: "import os" },
    { start: 3, end: 5, text: "def f():\n    pass" },
    { start: 7, end: 9, text: "def g():\n    pass" },
  ]);
});

test("an empty file has no chunks", () => {
  expect(textsOf("")).toEqual([]);
});

test("a byte order mark, Windows line ends and form feeds change no cut", () => {
  expect(textsOf("\uFEFFdef f():\r\n    pass\r\n\f\r\ndef g():\r\n    pass\r\n")).toEqual([
    "def f():\n    pass",
    "def g():\n    pass",
  ]);
});

describe("a file is refused", () => {
  test.each([
    ["an open string", 'def f():\n    """Doc\n'],
    ["an open bracket", "x = (\ndef f():\n    pass\n"],
    ["a bracket closed but never opened", "x = 1)\n"],
    ["a lone carriage return, which Python and Git count differently", "x = 1\rdef f():\n    pass\n"],
  ])("for %s", (_, source) => {
    expect(textsOf(source)).toBeNull();
  });
});
