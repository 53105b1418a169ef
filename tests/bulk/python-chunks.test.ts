import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { splitLines } from "../../src/datasets/sources/swe-mc/parse-patch.ts";
import { splitIntoChunks } from "../../src/datasets/sources/swe-mc/python-chunks.ts";
import { ALL } from "../support/all.ts";
import { parseJsonLines } from "../support/json-lines.ts";

/** Set PYTHON_SOURCES to a folder to compare its files instead. */
const FOLDER = process.env.PYTHON_SOURCES;

test.runIf(ALL)("chunks of Python's standard library start and end where ast says, and few files are refused", () => {
  // Isolated, so that the script's neighbour statistics.py cannot shadow the standard library's.
  const command = ["-I", "tools/reference/python_chunks.py", ...(FOLDER ? [FOLDER] : [])];
  const printed = execFileSync("python3", command, { encoding: "utf8", maxBuffer: 2 ** 28 });
  const files = parseJsonLines(printed);

  const [agreeing, disagreeing, refused] = [[], [], []];
  let compared = 0;
  for (const { path, definitions, chunks } of files) {
    const spans = splitIntoChunks(splitLines(readFileSync(path, "utf8")))?.map(({ start, end }) => [start, end]);
    if (spans) compared += definitions;
    if (!spans) refused.push(path);
    else (isDeepStrictEqual(spans, chunks) ? agreeing : disagreeing).push(path);
  }

  const version = execFileSync("python3", ["--version"], { encoding: "utf8" }).trim();
  console.log(`${version}: ${agreeing.length} of ${files.length} files agree; ${compared} definitions compared.`);
  console.log([`${refused.length} refused:`, ...refused].join("\n"));
  expect(files.length).toBeGreaterThan(FOLDER ? 0 : 300);
  expect(disagreeing).toEqual([]);
  expect(refused.length / files.length).toBeLessThanOrEqual(0.01);
});
