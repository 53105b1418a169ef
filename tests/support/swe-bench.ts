import { formatPatch, parsePatch, structuredPatch } from "diff";
import { range, times } from "../../src/core/lists.ts";
import { findDefinitions } from "../../src/datasets/sources/swe-mc/python-definitions.ts";
import { sourceAddress } from "../../src/datasets/sources/swe-mc/repositories.ts";

const textOf = (lines) => lines.map((line) => `${line}\n`).join("");

/** A patch in Git's form, as SWE-bench has them. */
export function patchOf(path, before, after, context = 3) {
  const patch = structuredPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context });
  return formatPatch({ ...patch, isGit: true });
}

/** A SWE-bench record as the builder takes it. */
export function instanceOf({ instance_id, repo, base_commit, patch, problem_statement }) {
  return { id: instance_id, repo, commit: base_commit, patch, statement: problem_statement };
}

/**
 * SWE-bench records of our own, and their source files by address. At 10, 20 and 30 chunks alike the first four give
 * questions, whose right answers start `def step_7(`, `def step_20(`, `def step_33(` and `def step_2(`. The other four
 * are left out: for the licence, for two stretches, for too few chunks, and for a file that `sources` lacks.
 */
export function madeUpInstances() {
  const step = (number) => `def step_${number}(value):\n    total = value + ${number}\n    return total\n`;
  const moduleOf = (steps) => ["import math\n", ...times(steps, step)].join("\n\n");
  const mend = (number) => (source) => source.replace(`value + ${number}\n`, `math.floor(value) + ${number}\n`);
  const guard = (source) => source.replace("step_33(value):\n", "$&    value = value or 0\n");
  const cases = [
    { repo: "django/django", change: mend(7), statement: "step_7 keeps the fraction\r\n\r\nIt should round down.\r\n" },
    { repo: "sympy/sympy", change: mend(20), statement: "step_20(0.5) gives 20.5, not 20" },
    { repo: "pallets/flask", change: guard, statement: "step_33 raises TypeError for None" },
    { repo: "pytest-dev/pytest", change: mend(2), statement: "step_2 should return a whole number" },
    { repo: "pylint-dev/pylint", change: mend(1), statement: "step_1 keeps the fraction" },
    { repo: "psf/requests", change: (source) => mend(3)(mend(30)(source)), statement: "Two steps keep the fraction" },
    { repo: "pydata/xarray", change: mend(1), statement: "step_1 does not round", steps: 4 },
    { repo: "astropy/astropy", change: mend(5), statement: "step_5 does not round", missing: true },
  ];

  const path = "pipeline/steps.py";
  const sources = new Map();
  const records = cases.map(({ repo, change, statement, steps = 40, missing = false }, index) => {
    const [source, commit] = [moduleOf(steps), String(index + 1).repeat(40)];
    if (!missing) sources.set(sourceAddress(repo, commit, path), source);
    return {
      repo,
      instance_id: `${repo.replace("/", "__")}-${900_001 + index}`,
      base_commit: commit,
      patch: patchOf(path, source, change(source)),
      test_patch: "",
      problem_statement: statement,
      hints_text: "",
      created_at: "2024-01-01T00:00:00Z",
      version: "1.0",
      FAIL_TO_PASS: "[]",
      PASS_TO_PASS: "[]",
      environment_setup_commit: commit,
    };
  });
  return { records, sources };
}

/**
 * For real SWE-bench records, by address: a file of made-up functions with the lines that the patch quotes in their
 * places. Only patches of one hunk in one file get one, and only where a few lines around the quotation make it parse.
 */
export function standIns(records) {
  const sources = new Map();
  for (const { repo, base_commit, patch } of records) {
    const [{ oldFileName, hunks }, ...others] = parsePatch(patch);
    if (others.length > 0 || hunks.length !== 1 || !/^a\/.*\.py$/.test(oldFileName)) continue;
    const lines = mockServer(hunks[0]);
    if (lines) sources.set(sourceAddress(repo, base_commit, oldFileName.slice(2)), textOf(lines));
  }
  return sources;
}

/** A quotation may start and end inside a string or a bracket. */
const OPENERS = [[], ['"""'], ["call("], ["["], ["{"], ["call(call("]];
const CLOSERS = [[], ["    pass"], ['"""'], [")"], ["]"], ["}"], ["):", "    pass"], ["def decorated(): pass"]];

function mockServer({ oldStart, lines }) {
  const quoted = lines.filter((line) => /^[ -]|^$/.test(line)).map((line) => line.slice(1));
  const indentOf = (line = "") => line.match(/^ */)[0];
  const code = quoted.filter((line) => line.trim() !== "");
  const [first, last] = [indentOf(code[0]), indentOf(code.at(-1))];
  const blocks = range(Math.floor(first.length / 4)).map(
    (depth) => "    ".repeat(depth) + (depth === 0 ? "def enclosing():" : "if True:"),
  );
  const body = first === "" ? [] : [`${first}pass`];
  const endsTheFile = lines.some((line) => line.startsWith("\\"));

  for (const closer of endsTheFile ? [[]] : CLOSERS) {
    for (const opener of OPENERS) {
      const before = [...blocks, ...body, ...opener.map((line) => first + line)];
      const room = Math.max(oldStart - 1, 0) - before.length;
      if (room < 0) continue;
      const after = endsTheFile ? [] : [...closer.map((line) => last + line), ...filler("after", 120)];
      const file = [...filler("before", room), ...before, ...quoted, ...after];
      if (findDefinitions(file)) return file;
    }
  }
  return null;
}

function filler(name, lines) {
  const functions = times(Math.floor(lines / 3), (index) => ["", `def ${name}_${index}():`, `    return ${index}`]);
  return [...times(lines % 3, () => ""), ...functions.flat()];
}
