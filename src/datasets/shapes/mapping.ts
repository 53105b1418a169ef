import { z } from "zod";
import { ANSWER_FORMS } from "./answer-forms.ts";

const column = z.string().min(1);
const columns = z.preprocess((value) => (value === null ? [] : [value].flat()), z.array(column));

/** How a file's records become questions. Missing keys are detected from the file. */
export const mappingSchema = z
  .strictObject({
    encoding: z.string().min(1),
    delimiter: z.string().min(1),
    sheet: z.string().min(1),
    /** The header's row number; 0 where there is none. */
    header: z.int().min(0),
    question: column,
    passage: columns,
    /** One column for each option, or one column with all of them, which may be the question's column. */
    options: columns,
    /** Several only where each option has its own true-or-false column. */
    answer: columns,
    answerAs: z.enum(ANSWER_FORMS),
    id: column.nullable(),
    subject: column.nullable(),
    rationale: column.nullable(),
    /** For SWE-bench instances: the number of options in each question. */
    chunks: z.int().min(2),
  })
  .partial();

export type Mapping = z.output<typeof mappingSchema>;

/** The column roles of a mapping, with every role filled in. */
export type ColumnMapping = Required<
  Pick<Mapping, "question" | "passage" | "options" | "answer" | "id" | "subject" | "rationale">
> &
  Pick<Mapping, "answerAs">;
