import { expect, test } from "vitest";
import { predictCommand } from "../../src/cli/commands/predict.ts";
import { runCommand } from "../../src/cli/commands/run.ts";
import { applyFlags } from "../../src/cli/flags/experiment-flags.ts";
import { promptStyleOf } from "../../src/experiment/arms.ts";
import { marginOf, stopsEarly } from "../../src/experiment/settings.ts";
import { METHOD_INFOS } from "../../src/methods/registry.ts";
import { READINGS } from "../../src/readings/registry.ts";

const { options } = runCommand("");

/** What the flags make of an experiment, with the defaults that it leaves unwritten filled in. */
function effectOf(args) {
  const command = runCommand("");
  command.parseOptions(args);
  const experiment = applyFlags({}, command.opts());
  const style = promptStyleOf(experiment, { prompt: experiment.prompts?.[0].name });
  const { baseline = "first" } = experiment;
  return { ...experiment, baseline, prompts: style, margin: marginOf(experiment), until: stopsEarly(experiment) };
}

/** The flags that a method's or a reading's setting needs beside it. */
function companionsOf(flag) {
  const method = METHOD_INFOS.map(({ name }) => name)
    .filter((name) => flag.startsWith(`--${name}-`))
    .sort((a, b) => b.length - a.length)[0];
  const reading = { "--max-tokens": "cot", "--samples": "cot-sc", "--normalise": "cloze" }[flag];
  return method ? ["--methods", method] : reading ? ["--methods", `standard:${reading}`] : [];
}

/** These are no part of the experiment, and their help is made from the constant that the code uses. */
const ELSEWHERE = ["--public-address", "--concurrency", "--timeout", "--size"];
const stated = options
  .filter(({ long }) => !ELSEWHERE.includes(long))
  .flatMap(({ long, description }) => {
    const [, before, after] = /(\S+) \(default\)|\(default: ([^\s;)]+)[;)]/.exec(description) ?? [];
    return (before ?? after) ? [[long, before ?? after]] : [];
  });

test("the defaults are found in the help", () => {
  expect(stated.length).toBeGreaterThan(35);
});

test.each(stated)("leaving %s out is the same as giving its stated default, %s", (flag, value) => {
  expect(effectOf([...companionsOf(flag), flag, value])).toEqual(effectOf(companionsOf(flag)));
});

test("--limit says that a bare run asks 40 questions", () => {
  expect(options.find(({ long }) => long === "--limit").description).toMatch(/default: all; but 40 if no other/);
});

test("the help says what each method and reading does", () => {
  let help = "";
  runCommand("")
    .configureOutput({ writeOut: (text) => (help += text) })
    .outputHelp();
  for (const { name, summary } of [...METHOD_INFOS, ...Object.values(READINGS)])
    expect(help.split("\n").filter((line) => line.includes(name) && line.includes(summary))).toHaveLength(1);
});

test("predict's help offers neither several models nor several prompts, which it refuses", () => {
  const help = predictCommand("").helpInformation().replaceAll(/\s+/g, " ");
  expect(help).toContain("answer only this many of the first rows");
  expect(help).not.toMatch(/one or more models|are compared|to compare|link or preset/);
});
