import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

const unit = { testTimeout: 20_000, maxWorkers: "100%", pool: "threads" };
/** These replace globals or modules. The other unit tests share their modules, which halves their time. */
const ISOLATED = [
  "tests/{cli,io,recovery,session,site,storage,worker}/**/*.test.ts",
  "tests/engines/webllm/{runtime/*,quantize,stored-models}.test.ts",
];

/** One browser at a time: the software GPU takes every core. */
const inBrowser = { globalSetup: "tests/support/prepare-browser.ts", fileParallelism: false };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...unit,
          name: "unit",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/{browser,bulk,journeys,slow}/**", ...ISOLATED],
          isolate: false,
        },
      },
      { test: { ...unit, name: "unit-isolated", include: ISOLATED, sequence: { groupOrder: 1 } } },
      {
        test: {
          ...inBrowser,
          name: "browser",
          include: ["tests/browser/*.test.ts"],
          testTimeout: 4 * MINUTE,
          hookTimeout: 4 * MINUTE,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...inBrowser,
          name: "journeys",
          include: ["tests/journeys/*.test.ts"],
          testTimeout: 4 * MINUTE,
          hookTimeout: 4 * MINUTE,
          sequence: { groupOrder: 3 },
        },
      },
      {
        test: {
          name: "bulk",
          include: ["tests/bulk/*.test.ts"],
          testTimeout: 10 * MINUTE,
          hookTimeout: 4 * MINUTE,
          maxWorkers: "100%",
          sequence: { groupOrder: 4 },
        },
      },
      {
        test: {
          ...inBrowser,
          name: "slow",
          include: ["tests/slow/*.test.ts"],
          exclude: process.env.WINNOW_TEST_ALL ? [] : ["tests/slow/f16.test.ts"],
          testTimeout: 20 * MINUTE,
          hookTimeout: 4 * MINUTE,
          sequence: { groupOrder: 5 },
        },
      },
    ],
  },
});
