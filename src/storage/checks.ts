// Whether stored values still have the shape that Winnow wrote. Whether a run's figures are right is for `verifyRun`.
import { sum } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import { computePin } from "../datasets/parsed-dataset.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { StoredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { StoredExample } from "./examples.ts";

/** Any value's fields. A value that is no object has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export function isSummary(value: unknown, [source, pin]: [string, string]): value is DatasetSummary {
  const { reference, checkUp, findings } = fieldsOf(value);
  const { questions, optionCounts, positions, notes, findings: found, first } = fieldsOf(checkUp);
  return (
    fieldsOf(reference).source === source &&
    fieldsOf(reference).pin === pin &&
    isObject(findings) &&
    typeof questions === "number" &&
    [optionCounts, positions, notes, found].every(Array.isArray) &&
    isQuestionList(first)
  );
}

/** A pin is the hash of the questions, so this finds any change to them. */
export async function matchesPin(questions: unknown, pin: string): Promise<boolean> {
  return isQuestionList(questions) && (await computePin(questions)) === pin;
}

export function isQuestionList(value: unknown): value is (Question & AskedQuestion)[] {
  return isListOf(value, ({ id, stem, options }) => isText(id) && isText(stem) && Array.isArray(options));
}

export function isExampleList(value: unknown): value is StoredExample[] {
  return isListOf(value, ({ dataset, examples, options }) => isText(dataset) && Array.isArray(examples ?? options));
}

export function isItem(value: unknown): value is StoredItem {
  const { arm, position, cohort, item } = fieldsOf(value);
  const { id, question, outcome, flags, steps, cost } = fieldsOf(item);
  return (
    [arm, position, cohort, question].every(Number.isInteger) &&
    [id, outcome].every(isText) &&
    Array.isArray(flags) &&
    isObject(cost) &&
    isListOf(steps, ({ shown }) => Array.isArray(shown))
  );
}

/** Whether every item has its question, and every item that the record counts is there. */
export function isComplete(record: RunRecord, questions: AskedQuestion[], items: StoredItem[]): boolean {
  // A file that did not add up was stored as it was, and the run's view says so.
  if (record.opened?.count) return true;
  const counted = items.filter(({ position, cohort }) => position >= 0 && cohort < record.progress.cohorts);
  return (
    items.every(({ item }) => questions[item.question]?.id === item.id) &&
    counted.length >= sum(record.arms.flatMap(({ outcomes }) => Object.values(outcomes)))
  );
}

function isListOf(value: unknown, isEntry: (fields: Record<string, unknown>) => boolean): boolean {
  return Array.isArray(value) && value.every((entry) => isEntry(fieldsOf(entry)));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
