// What ships of one run: its link, and which answers were right. Neither holds a question's text.
import { InputError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { sourceKind } from "../datasets/sources/parse-source.ts";
import { listDatasetUses } from "../experiment/dataset-uses.ts";
import type { Experiment } from "../experiment/schema.ts";
import { itemsByPosition } from "../links/encoding/packed-answers.ts";
import { makeLink } from "../links/make-link.ts";
import type { Link } from "../links/read-link.ts";
import { listChanges } from "../results/compare/changed-settings.ts";
import { readFitted } from "../results/method-result.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { type Mark, markOf } from "../stats/correctness-marks.ts";

/** The contents of findings/results/NAME.json. A link alone does not say which option is the right one. */
export interface MarkedAnswers {
  /** The SHA-256 of the run file that passed `winnow verify`. */
  verifiedRunFile: string;
  /** In the sample's order: each question's id, and the number of its draw of examples. */
  ids: string[];
  draws: number[];
  /** In the link's order. `marks` has a character of `MARKS` for each question. */
  arms: { label: string; marks: string; fittedThreshold?: number }[];
}

export interface Result extends MarkedAnswers {
  name: string;
  link: Link;
}

/** Right, wrong, unreadable, and not asked or not sound. */
export const MARKS: Record<string, Mark> = {
  "1": { right: true, sound: true, unreadable: false },
  "0": { right: false, sound: true, unreadable: false },
  "?": { right: false, sound: true, unreadable: true },
  "-": { right: false, sound: false, unreadable: false },
};

/** Throws unless the run is the planned experiment, to its end, on sets that anyone can fetch. */
export function checkRun({ status, experiment }: RunFile, planned: Experiment): void {
  if (status !== "finished") throw new InputError(`The run is ${status}, and only a finished run is published.`);
  const own = listDatasetUses(experiment).find(({ reference }) => sourceKind(reference.source) !== "catalogue");
  if (own) throw new InputError(`${own.reference.source} is no set of the catalogue, so a visitor could not run it.`);
  if (experiment.datasets.length > 1) throw new InputError("An experiment of the study must have one set.");
  // A run adds pins, and the sets' own defaults.
  const asPlanned = ({ models, datasets, ...settings }: Experiment): object => {
    const fileNames = models.map(({ name }) => name.split("/").at(-1));
    return { ...settings, models: fileNames, datasets: datasets.map(({ source }) => source) };
  };
  const changes = listChanges(asPlanned(planned), asPlanned(experiment), ["in the experiment file", "in the run"]);
  if (changes.length > 0) throw new InputError(["The run is not of its experiment file.", ...changes].join("\n"));
}

export async function linkOf(run: RunFile): Promise<string> {
  return (await makeLink(run, { questions: false, addresses: false }, { sets: new Map(), weights: new Map() })).hash;
}

export function markAnswers(run: RunFile, verifiedRunFile: string): MarkedAnswers {
  const scored = run.questions.filter(({ spare }) => !spare);
  const draws = new Map(scored.map(({ id, draw = 0 }) => [id, draw]));
  const byPosition = itemsByPosition(run);
  return {
    verifiedRunFile,
    ids: [...draws.keys()],
    draws: [...draws.values()],
    arms: run.arms.map((arm, index) => {
      const marks = at(byPosition, index).map((item) => {
        const mark = item && markOf(item);
        return !mark?.sound ? "-" : mark.unreadable ? "?" : String(Number(mark.right));
      });
      return { label: arm.label, marks: marks.join(""), fittedThreshold: readFitted(arm)?.threshold };
    }),
  };
}
