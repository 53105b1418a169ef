import { expect, test } from "vitest";
import { exportRun } from "../../src/exports/export-run.ts";
import { EXPORT_FORMATS } from "../../src/exports/formats.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { sharedRun, textInside } from "../support/links.ts";

const textOf = async (run, format, options?) =>
  (
    await Promise.all(
      (await exportRun(run, format, options)).map(async ({ path, content }) => path + (await content.text())),
    )
  ).join();

/** All that can be made of a run for sharing, as one text for each. */
async function sharedForms({ run, link }, allowed = false) {
  const forms = { link: textInside((await link({ addresses: allowed })).hash) };
  for (const format of Object.keys(EXPORT_FORMATS))
    forms[format] = await textOf(run, format, { withAddresses: allowed, details: true });
  return forms;
}

const holding = (forms) => Object.keys(forms).filter((name) => forms[name].includes("secret"));
const LOCAL = "http://localhost:8080/v1";

test.each([
  { source: "https://data.example/quiz.csv?signature=secret" },
  { source: "https://cloud.example/s/a1secret2b3c4d5/quiz.csv" },
  { source: "https://docs.google.com/spreadsheets/d/secret/edit" },
  { source: "https://paste.example/raw/a1b2secret3c4d5" },
  { name: "https://files.example/a1secret2b3c4d5/model/" },
  { name: "big", endpoint: "http://localhost:8080/secret/v1" },
  { name: "big", endpoint: "https://secret.tunnel.example/v1" },
  { name: "big at https://secret.example/v1", endpoint: "https://secret.example/v1" },
  { name: "/home/secret/models/big", endpoint: LOCAL },
  { name: "C:\\Users\\secret\\big.gguf", endpoint: LOCAL },
])("%j is in nothing that is shared, unless asked", async (given) => {
  const shared = await sharedRun(given);
  expect(holding(await sharedForms(shared))).toEqual([]);
  expect(holding(await sharedForms(shared, true))).toEqual(expect.arrayContaining(["link", "run", "lm-eval"]));
});

test("paths and hosts in a server's replies and errors are not shared", async () => {
  const shared = await sharedRun({ name: "big", endpoint: "https://secret.example/v1" });
  const { run } = shared;
  run.environment.endpoints = [
    { name: "big", endpoint: "https://secret.example/v1", answersAs: "/home/secret/q4.gguf" },
  ];
  run.warnings = ["big: the server answers as /home/secret/q4.gguf."];
  run.error = "https://secret.example/v1 failed (secret.example cannot read /srv/secret/other.gguf).";
  run.arms[0].items[0].error = "Too long for /home/secret/q4.gguf";
  run.warnings.push("1 of 8 answers missing (failed). secret.example cannot read /srv/secret/template.jinja");
  const forms = await sharedForms(shared);
  expect(holding(forms)).toEqual([]);
  expect(forms.markdown).toContain("answers as q4.gguf");
});

test("a password and a token for Hugging Face are left out even if asked", async () => {
  const given = { source: "https://me:secret@data.example/quiz.csv", name: "https://huggingface.co/a/b?token=secret" };
  expect(holding(await sharedForms(await sharedRun(given), true))).toEqual([]);
});

test("a run file without its private addresses still opens and verifies, and public addresses stay", async () => {
  const source = "https://huggingface.co/datasets/a/b/resolve/0123456789abcdef0123456789abcdef01234567/quiz.csv";
  const { run } = await sharedRun({ name: "/home/me/big", endpoint: LOCAL, source });
  run.environment.models = [];
  const [{ content }] = await exportRun(run, "run");
  const file = JSON.parse(await content.text());
  expect(parseRunFile(file).experiment).toMatchObject({
    models: [{ name: "big", endpoint: LOCAL }],
    datasets: [{ source }],
  });
  expect((await verifyRun(file)).problems).toEqual([]);
  expect(run.experiment.models[0].name).toBe("/home/me/big");
});
