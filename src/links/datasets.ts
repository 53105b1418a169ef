// The question sets that an experiment names, and which of them are its maker's own affair.
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import type { Question } from "../core/question.ts";
import { computePin, type DatasetReference } from "../datasets/dataset.ts";
import { sourceKind } from "../datasets/sources/parse-source.ts";
import type { DatasetRole } from "../datasets/sources/splits.ts";
import type { Experiment } from "../experiment/schema.ts";
import { count } from "../results/run-file/figure-schemas.ts";
import { isSigned } from "./addresses.ts";

export interface NamedSet {
  reference: DatasetReference;
  role: DatasetRole;
}

/** Each dataset's questions and then its examples. A link's lists about sets are in this order. */
export function setsOf({ datasets }: Experiment): NamedSet[] {
  return datasets.flatMap(({ source, pin, config, split, mapping, demos }): NamedSet[] => {
    const reference = { source, pin, ...(config && { config }), ...(split && { split }), ...(mapping && { mapping }) };
    return [{ reference, role: "questions" }, ...(demos ? [{ reference: demos, role: "demos" as const }] : [])];
  });
}

export function isFile({ source }: DatasetReference): boolean {
  return sourceKind(source) === "file";
}

export function isAtSignedAddress({ source }: DatasetReference): boolean {
  return sourceKind(source) === "address" && isSigned(source);
}

const text = z.string();

export const packedSet = z
  .array(z.tuple([text, text, z.array(text), count.nullable(), text.nullable(), text.nullable(), text.nullable()]))
  .min(1);

type PackedSet = z.output<typeof packedSet>;

export function packSet(questions: readonly Question[]): PackedSet {
  return questions.map(({ id, stem, options, gold, subject, rationale = null, goldText = null }) => {
    return [id, stem, options, gold, subject, rationale, goldText];
  });
}

/** Throws unless they are sound questions, and those that the reference is pinned to. */
export async function unpackSet(packed: PackedSet, reference: DatasetReference): Promise<Question[]> {
  const questions = packed.map(([id, stem, options, gold, subject, rationale, goldText]): Question => {
    return {
      id,
      stem,
      options,
      gold,
      subject,
      ...(rationale !== null && { rationale }),
      ...(goldText !== null && { goldText }),
    };
  });
  const isSound =
    new Set(questions.map(({ id }) => id)).size === questions.length &&
    questions.every(({ options: { length }, gold }) => length !== 1 && (gold === null || gold < length));
  if (!isSound || !isFile(reference) || (await computePin(questions)) !== reference.pin)
    throw new InputError(`the questions in it are not those of ${reference.source}.`);
  return questions;
}
