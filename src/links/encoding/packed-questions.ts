// Encodes a user's own questions for embedding in a link.
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import type { Question } from "../../core/question.ts";
import { count } from "../../core/schema-parts.ts";
import { computePin, type DatasetReference } from "../../datasets/parsed-dataset.ts";
import { isFile } from "../../experiment/dataset-uses.ts";
import { classListSchema } from "../../experiment/plan-schema.ts";

const text = z.string();

/** A classification set's options are left empty, and its first question ends with the classes. */
export const packedQuestionsSchema = z
  .array(
    z.tuple([
      text,
      text,
      z.array(text),
      count.nullable(),
      text.nullable(),
      text.nullable(),
      text.nullable(),
      classListSchema.optional(),
    ]),
  )
  .min(1);

type PackedQuestions = z.output<typeof packedQuestionsSchema>;

export function packQuestions(questions: readonly Question[]): PackedQuestions {
  return questions.map(({ id, stem, options, gold, subject, rationale = null, goldText = null, classes }, index) => {
    const packed = [id, stem, classes ? ([] as string[]) : options, gold, subject, rationale, goldText] as const;
    return classes && index === 0 ? [...packed, classes] : [...packed];
  });
}

/** Throws unless the questions are well-formed and match the reference's pin. */
export async function unpackQuestions(packed: PackedQuestions, reference: DatasetReference): Promise<Question[]> {
  const classes = packed[0]?.[7];
  const shared = classes && { classes, options: classes.map(({ name }) => name) };
  const questions = packed.map(([id, stem, options, gold, subject, rationale, goldText]): Question => {
    const optional = { ...(rationale !== null && { rationale }), ...(goldText !== null && { goldText }) };
    return { id, stem, options, gold, subject, ...optional, ...shared };
  });
  const isWellFormed =
    new Set(questions.map(({ id }) => id)).size === questions.length &&
    questions.every(({ options: { length }, gold }) => length !== 1 && (gold === null || gold < length));
  if (!isWellFormed || !isFile(reference) || (await computePin(questions)) !== reference.pin)
    throw new InputError(`the questions in it are not those of ${reference.source}.`);
  return questions;
}
