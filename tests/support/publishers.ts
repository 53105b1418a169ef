// A server on loopback that holds the catalogue's files at their publishers' paths, each under its host's name.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { afterAll, beforeEach } from "vitest";
import { times } from "../../src/core/lists.ts";
import { DATA, HAS_DATA } from "./datasets.ts";
import { toJsonLines } from "./json-lines.ts";
import { madeUpInstances } from "./swe-bench.ts";

const hub = (id, revision, path) => `huggingface.co/datasets/${id}/resolve/${revision}/${path}-00000-of-00001.parquet`;
const GITHUB = "raw.githubusercontent.com";

// Written out from the publishers' own addresses, and not taken from the catalogue.
export const arc = (path) => hub("allenai/ai2_arc", "210d026faf9955653af8916fad021475a3f00453", path);
export const csqa = (split) => hub("tau/commonsense_qa", "94630fe30dad47192a8546eb75f094926d47e155", `data/${split}`);
const gsm8k = (split) => hub("openai/gsm8k", "740312add88f781978c0658806c59bc2815b9866", `main/${split}`);
const mmlu = (path) => hub("cais/mmlu", "c30699e8356da336a370243923dbaf21066bb9fe", path);
const MMLU_PRO = hub("TIGER-Lab/MMLU-Pro", "b189ec765aa7ed75c8acfea42df31fdae71f97be", "data/test");
const SWE_BENCH = hub("princeton-nlp/SWE-bench_Lite", "6ec7bb89b9342f664a54a6e0a6ea6501d3437cc2", "data/test");
const AQUA = `${GITHUB}/google-deepmind/AQuA/26b64ed1f22208c6742f47df547dfd65088ec30d`;
const GSM8K = `${GITHUB}/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data`;
export const GSM8K_MC = `${GITHUB}/Geralt-Targaryen/MC-Evaluation/8cb927e1231aae9e66dc1fcf7a1851ceb2b99ce3/data.tar.gz`;
const BANKING77 = `${GITHUB}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data`;
const nq = (size) =>
  `${GITHUB}/nelson-liu/lost-in-the-middle/29b8a6d042ce29abccee3db1a73171a107d7e6af/qa_data/` +
  `${size}_total_documents/nq-open-${size}_total_documents_gold_at_0.jsonl.gz`;

const REAL_FILES = {
  [arc("ARC-Challenge/test")]: "arc-challenge/test-00000-of-00001.parquet",
  [arc("ARC-Challenge/train")]: "arc-challenge/train-00000-of-00001.parquet",
  [arc("ARC-Challenge/validation")]: "arc-challenge/validation-00000-of-00001.parquet",
  [arc("ARC-Easy/test")]: "arc-easy/test-00000-of-00001.parquet",
  [arc("ARC-Easy/validation")]: "arc-easy/validation-00000-of-00001.parquet",
  [csqa("train")]: "commonsenseqa/train-00000-of-00001.parquet",
  [csqa("validation")]: "commonsenseqa/validation-00000-of-00001.parquet",
  "s3.amazonaws.com/commensenseqa/dev_rand_split.jsonl": "commonsenseqa/dev_rand_split.jsonl",
  [`${AQUA}/test.json`]: "aqua/test.json",
  [`${AQUA}/dev.json`]: "aqua/dev.json",
  [gsm8k("test")]: "gsm8k/test-00000-of-00001.parquet",
  [`${GSM8K}/train.jsonl`]: "gsm8k/train.jsonl",
  [MMLU_PRO]: "mmlu-pro/test-00000-of-00001.parquet",
  [mmlu("high_school_mathematics/validation")]: "mmlu/high_school_mathematics/validation-00000-of-00001.parquet",
  [mmlu("machine_learning/dev")]: "mmlu/machine_learning/dev-00000-of-00001.parquet",
  [`${BANKING77}/test.csv`]: "banking77/test.csv",
  [`${BANKING77}/train.csv`]: "banking77/train.csv",
  [nq(10)]: "nq/nq-open-10_total_documents_gold_at_0.jsonl.gz",
  [nq(20)]: "nq/nq-open-20_total_documents_gold_at_0.jsonl.gz",
};

/** In GSM8K-MC's shape. */
export const SUMS = times(7, (n) => ({
  Question: `What is ${n} + 1?`,
  A: n,
  B: n + 1,
  C: n + 0.5,
  D: -1,
  Answer: "B",
}));

const PASSAGES = times(12, (n) => ({
  question: `which page is number ${n}`,
  answers: [`page ${n}`],
  ctxs: times(30, (k) => ({
    title: `Page ${n + k}`,
    text: `This is page ${n + k}.`,
    hasanswer: k === 0,
    isgold: k === 0,
  })),
  nq_annotated_gold: { title: `Page ${n}`, long_answer: `This is page ${n}.`, short_answers: [`page ${n}`] },
}));

async function publishedFiles() {
  const real = HAS_DATA ? Object.entries(REAL_FILES).map(([url, path]) => [url, readFileSync(`${DATA}/${path}`)]) : [];
  const members = {
    "gsm8k-mc/test.jsonl": Buffer.from(toJsonLines(SUMS)),
    "gsm8k-mc/train.jsonl": HAS_DATA ? readFileSync(`${DATA}/gsm8k-mc/train.jsonl`) : Buffer.from(toJsonLines(SUMS)),
    "math-mc/test.jsonl": Buffer.from(toJsonLines(SUMS.slice(0, 2))),
  };
  const archive = await packTar(
    Object.entries(members).map(([name, body]) => ({ header: { name, size: body.length }, body })),
  );
  const { records, sources } = madeUpInstances();
  return [
    ...real,
    [GSM8K_MC, gzipSync(archive)],
    [nq(30), gzipSync(toJsonLines(PASSAGES))],
    [SWE_BENCH, toJsonLines(records)],
    ...Array.from(sources, ([url, text]) => [url.replace("https://", ""), text]),
  ];
}

/** `files` is reset before each test. A value in it is a body, a status, or a function that answers. */
export async function publishers() {
  const published = await publishedFiles();
  const files = new Map(published);
  const requested = [];
  const server = createServer((request, response) => {
    const path = request.url.slice(1);
    requested.push(path);
    const file = files.get(path) ?? 404;
    if (typeof file === "function") file(response);
    else if (typeof file === "number") response.writeHead(file).end();
    else response.end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => server.close().closeAllConnections());
  beforeEach(() => {
    requested.length = 0;
    files.clear();
    for (const [url, file] of published) files.set(url, file);
  });
  const address = `http://localhost:${server.address().port}`;
  return { address, files, requested, env: { WINNOW_MIRROR: address, NO_PROXY: "localhost", no_proxy: "localhost" } };
}
