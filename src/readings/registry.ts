import { complexCot, cot, cotSc, zeroShotCot } from "./chain-of-thought.ts";
import { cloze } from "./cloze.ts";
import { direct } from "./direct.ts";
import type { Reading } from "./reading.ts";
import { text } from "./written-answer.ts";

const BY_NAME = { direct, "zero-shot-cot": zeroShotCot, cot, "complex-cot": complexCot, "cot-sc": cotSc, cloze, text };

export type ReadingName = keyof typeof BY_NAME;
export const READINGS: Record<ReadingName, Reading> = BY_NAME;
export const READING_NAMES = Object.keys(BY_NAME) as ReadingName[];
