// The classes that a sender listed are as private as their questions. A link leaves them out, and a visitor gives them again.
import { InputError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Class } from "../core/question.ts";
import { parseClasses } from "../datasets/classes/check-classes.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { isFile } from "../experiment/dataset-uses.ts";
import type { Experiment } from "../experiment/schema.ts";
import { sha256 } from "../io/hash.ts";
import type { Link } from "./read-link.ts";

/** `lists` are in the order of `listDatasetUses`. A dataset that has none there loses its classes. */
export function withListedClasses(experiment: Experiment, lists: readonly (Class[] | undefined)[]): Experiment {
  let next = 0;
  const listed = <One extends DatasetReference>(one: One): One => ({ ...one, classes: lists[next++] });
  const datasets = experiment.datasets.map((spec) => ({ ...listed(spec), demos: spec.demos && listed(spec.demos) }));
  return { ...experiment, datasets };
}

/** Empty for a file: its pin checks the classes, and a hash of them alone would confirm a guess. */
export async function hashClasses(reference: DatasetReference, classes: readonly Class[]): Promise<string> {
  return isFile(reference) ? "" : (await sha256(JSON.stringify(parseClasses(classes)))).slice(-12);
}

/** The link with a visitor's classes for the set at `index`. */
export async function supplyClasses(link: Link, index: number, classes: Class[]): Promise<Link> {
  const set = at(link.sets, index);
  if ((await hashClasses(set.reference, classes)) !== set.classesHash)
    throw new InputError(
      `Those are not the classes that the sender listed for ${set.reference.source}. ` +
        "Their order, names, numbers and descriptions must all be the same.",
    );
  const sets = link.sets.with(index, { ...set, reference: { ...set.reference, classes } });
  const lists = sets.map(({ reference }) => reference.classes);
  return { ...link, sets, experiment: withListedClasses(link.experiment, lists) };
}
