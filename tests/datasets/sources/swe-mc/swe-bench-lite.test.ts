import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildSweMc } from "../../../../src/datasets/sources/swe-mc/build-questions.ts";
import { REASONS } from "../../../../src/datasets/sources/swe-mc/skip-reasons.ts";
import { instanceOf, standIns } from "../../../support/swe-bench.ts";

const FILE = "../shared/data/swe-bench-lite/princeton-nlp-SWE-bench_Lite-test.json";

/** Worked out by reading the 30 patches. The other 13 each change one stretch inside one function. */
const LEFT_OUT = {
  licence: ["matplotlib-23476", "matplotlib-23987", "matplotlib-24334", "sphinx-8282", "sphinx-8435", "sphinx-8721"],
  manyStretches: [
    // Two or three hunks.
    "astropy-14182",
    "django-15202",
    "flask-4045",
    "flask-5063",
    "requests-2317",
    "requests-2674",
    "scikit-learn-10508",
    "scikit-learn-13142",
    // One hunk, with unchanged lines between its changes.
    "pytest-5221",
    "xarray-3364",
  ],
  // Adds a whole method.
  noChunk: ["sympy-17022"],
};

/** The first line of code that a patch removes, or else the last before what it inserts. */
function landmarkOf(patch) {
  const lines = patch.slice(patch.indexOf("\n@@")).split("\n").slice(2);
  const isCode = (line) => line.slice(1).trim() !== "";
  const before = lines.slice(
    0,
    lines.findIndex((line) => /^[+-]/.test(line)),
  );
  return (lines.find((line) => line.startsWith("-") && isCode(line)) ?? before.findLast(isCode)).slice(1);
}

describe.skipIf(!existsSync(FILE))("SWE-bench Lite over stand-in sources (skipped without ../shared/data)", () => {
  test.each([10, 20, 30])("13 of 30 records give a question of %i options, and the rest a reason", async (chunks) => {
    const records = JSON.parse(readFileSync(FILE, "utf8"));
    const sources = standIns(records);
    const fetchSource = async (url) => sources.get(url) ?? null;
    const { questions, leftOut } = await buildSweMc(records.map(instanceOf), chunks, { fetchSource });

    expect(Object.fromEntries(leftOut.map(({ id, reason }) => [id.split("__")[1], reason]))).toEqual(
      Object.fromEntries(Object.entries(LEFT_OUT).flatMap(([reason, ids]) => ids.map((id) => [id, REASONS[reason]]))),
    );
    expect(questions).toHaveLength(13);
    for (const { id, stem, options, gold } of questions) {
      const { patch } = records.find(({ instance_id }) => instance_id === id);
      expect(options, id).toHaveLength(chunks);
      expect(options[gold].split("\n"), id).toContain(landmarkOf(patch));
      expect(stem, id).not.toContain("\r");
    }
  });
});
