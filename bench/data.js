// How long large question files take to load, in the page and in the command, and in how much memory.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { buildIfStale } from "../bin/build.js";

const SIZES = [30_000, 60_000, 120_000];
const LETTERS = [..."ABCDEFGHIJ"];
const PRINT_PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/**
 * About as long as one of MMLU-Pro's.
 * @param {number} number
 * @returns {{ question: string, options: string[], answer: string }}
 */
function questionOf(number) {
  return {
    question: `Case ${number}. ${"Which of these follows from what was said before? ".repeat(5)}`,
    options: LETTERS.map((letter) => `The outcome that is numbered ${number}${letter}`),
    answer: LETTERS[number % LETTERS.length] ?? "",
  };
}

/** @type {Record<string, (questions: ReturnType<typeof questionOf>[]) => string>} */
const FORMATS = {
  jsonl: (questions) => questions.map((question) => `${JSON.stringify(question)}\n`).join(""),
  csv: (questions) =>
    [
      ["question", ...LETTERS, "answer"],
      ...questions.map(({ question, options, answer }) => [question, ...options, answer]),
    ].join("\n"),
};

/**
 * @param {string} command
 * @param {string} path
 * @returns {{ seconds: number, megabytes: number }}
 */
function inCommand(command, path) {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", PRINT_PEAK_MEMORY, command, "data", path], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - began) / 1000, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

/**
 * @param {string} address
 * @param {string} path
 * @param {number} size
 * @returns {Promise<{ seconds: number, stall: number }>} `stall` is the longest wait of the page's own thread, in ms
 */
async function inPage(address, path, size) {
  const executablePath = process.env.WINNOW_BROWSER;
  const browser = await chromium.launchPersistentContext(
    "",
    executablePath ? { executablePath } : { channel: "chrome" },
  );
  try {
    const page = await browser.newPage();
    await page.goto(`${address}#/`);
    await page.getByText("Check-up: ").waitFor();
    const watch = await page.evaluateHandle(() => {
      const state = { last: performance.now(), stall: 0 };
      setInterval(() => {
        state.stall = Math.max(state.stall, performance.now() - state.last);
        state.last = performance.now();
      }, 4);
      return state;
    });
    const began = performance.now();
    await page.getByLabel("Questions from a file").setInputFiles(path);
    await page.getByText(`Check-up: ${size.toLocaleString("en-US")} questions`).waitFor({ timeout: 0 });
    return { seconds: (performance.now() - began) / 1000, stall: (await watch.jsonValue()).stall };
  } finally {
    await browser.close();
  }
}

const command = await buildIfStale();
const folder = mkdtempSync(join(tmpdir(), "winnow-"));
const server = spawn(process.execPath, [command, "--port", "0"]);
try {
  const address = /http\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "";
  const rows = [];
  for (const [format, write] of Object.entries(FORMATS)) {
    for (const size of SIZES) {
      const path = join(folder, `questions.${format}`);
      writeFileSync(path, write(Array.from({ length: size }, (_, number) => questionOf(number))));
      const [alone, page] = [inCommand(command, path), await inPage(address, path, size)];
      rows.push({
        format,
        questions: size,
        "file, MB": Math.round(statSync(path).size / 2 ** 20),
        "page, s": Number(page.seconds.toFixed(1)),
        "longest stall, ms": Math.round(page.stall),
        "command, s": Number(alone.seconds.toFixed(1)),
        "command, peak MB": Math.round(alone.megabytes),
      });
    }
  }
  console.table(rows);
} finally {
  server.kill();
  rmSync(folder, { recursive: true });
}
