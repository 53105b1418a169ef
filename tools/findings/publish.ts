// Turns the study's run files into findings/results, and those into the summary and the docs' figures.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { format, resolveConfig } from "prettier";
import { verifyCommand } from "../../src/cli/commands/verify.ts";
import { readRunFile } from "../../src/cli/inputs/read-run-source.ts";
import { InputError } from "../../src/core/errors.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { findingsBlock, headlineBlock, withBlock } from "../../src/findings/markdown.ts";
import { checkRun, linkOf, markAnswers, type MarkedAnswers, type Result } from "../../src/findings/result.ts";
import { summariseStudy } from "../../src/findings/summarise-study.ts";
import { sha256 } from "../../src/io/hash.ts";
import { readLink } from "../../src/links/read-link.ts";

const EXPERIMENTS = "findings/experiments";
const RESULTS = "findings/results";

/** `root` is the repository. Nothing is written unless every run file is accepted. */
export async function publish(root: string, runFiles: readonly string[]): Promise<string[]> {
  const accepted = [];
  for (const path of runFiles) accepted.push(await acceptRun(root, path));
  await mkdir(join(root, RESULTS), { recursive: true });
  for (const { name, hash, marked } of accepted) {
    await writeFile(join(root, RESULTS, `${name}.txt`), `${hash}\n`);
    await writeFile(join(root, RESULTS, `${name}.json`), await formatted(JSON.stringify(marked), "result.json"));
  }
  for (const [path, text] of Object.entries(await derivedFiles(root))) await writeFile(join(root, path), text);
  const { findings } = summariseStudy(await readResults(root));
  return findings.map(({ claim, verdict, because }) => `${claim}. ${verdict}${because}`);
}

/** By path, the text that each file must have for the shipped results. */
export async function derivedFiles(root: string): Promise<Record<string, string>> {
  const results = await readResults(root);
  const summary = summariseStudy(results);
  const awaited = (await listExperiments(root)).filter((name) => !results.some((result) => result.name === name));
  const page = async (path: string, block: string): Promise<string> =>
    formatted(withBlock(await readFile(join(root, path), "utf8"), path, block), path);
  return {
    "findings/summary.json": await formatted(JSON.stringify(summary), "summary.json"),
    "docs/findings.md": await page("docs/findings.md", findingsBlock(summary, awaited)),
    "README.md": await page("README.md", headlineBlock(summary)),
  };
}

export async function readResults(root: string): Promise<Result[]> {
  const names = (await listExperiments(root)).filter((name) => existsSync(join(root, RESULTS, `${name}.json`)));
  const read = (file: string): Promise<string> => readFile(join(root, RESULTS, file), "utf8");
  return Promise.all(
    names.map(async (name) => {
      const marked = JSON.parse(await read(`${name}.json`)) as MarkedAnswers;
      return { name, link: await readLink(await read(`${name}.txt`)), ...marked };
    }),
  );
}

async function acceptRun(root: string, path: string): Promise<{ name: string; hash: string; marked: MarkedAnswers }> {
  const name = basename(path).replace(/(\.run)?\.json$/, "");
  const names = await listExperiments(root);
  if (!names.includes(name))
    throw new InputError(`${path} must be called NAME.run.json, where NAME is one of ${names.join(", ")}.`);
  await verifyCommand().parseAsync([path], { from: "user" });
  const run = await readRunFile(path);
  checkRun(run, parseExperiment(JSON.parse(await readFile(join(root, EXPERIMENTS, `${name}.json`), "utf8"))));
  return { name, hash: await linkOf(run), marked: markAnswers(run, await sha256(await readFile(path))) };
}

async function listExperiments(root: string): Promise<string[]> {
  const files = (await readdir(join(root, EXPERIMENTS))).filter((file) => file.endsWith(".json"));
  return files.map((file) => basename(file, ".json")).sort();
}

async function formatted(text: string, filepath: string): Promise<string> {
  return format(text, { ...(await resolveConfig(import.meta.url)), filepath });
}
