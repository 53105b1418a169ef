// Opens the sender's own datasets for a run: from inside the link, or from a visitor's file.
import { InputError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { checkUp } from "../datasets/check-up.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import type { OpenedDataset } from "../datasets/sources/open-dataset.ts";
import type { DatasetUse } from "../experiment/dataset-uses.ts";
import type { Link } from "./read-link.ts";

export function embeddedDatasets({ sets }: Link): OpenedDataset[] {
  return sets.flatMap(({ reference, questions }) => {
    if (!questions || reference.pin === null) return [];
    const summary = {
      reference: { ...reference, pin: reference.pin },
      demos: null,
      instruction: null,
      checkUp: checkUp({ questions, leftOut: [], notes: ["It came inside a link."] }),
      findings: {},
    };
    return { summary, questions };
  });
}

/**
 * Reads a visitor's file with the sender's split and mapping, then without them, since the same questions may have been
 * saved another way. Throws unless the questions match the dataset's pin.
 */
export async function openMatchingDataset(
  { reference }: DatasetUse,
  open: (reference: DatasetReference) => Promise<OpenedDataset>,
): Promise<OpenedDataset> {
  const { source, pin, split, mapping, classes } = reference;
  const attempts = [
    { split, mapping },
    ...(split === undefined ? [] : [{ mapping }, { split }]),
    ...(mapping ? [{}] : []),
  ];
  let found: OpenedDataset | undefined;
  let lastError: unknown;
  for (const attempt of attempts) {
    try {
      found = await open({ source, pin: null, classes, ...attempt });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      lastError = error;
      continue;
    }
    const { summary, questions } = found;
    if (summary.reference.pin === pin)
      return { questions, summary: { ...summary, demos: null, reference: { ...reference, pin } } };
  }
  if (!found) throw lastError;
  throw new InputError(
    `The ${counted(found.questions.length, "question")} in ${found.summary.reference.source} are not those of the link's ` +
      `${source}. Their ids, order, wording, options and answers must all be the same${classes ? ", and so must the list of classes" : ""}.`,
  );
}
