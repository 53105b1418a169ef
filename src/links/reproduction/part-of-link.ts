// Lets a short run be compared with the start of a longer link.
import { at, groupsOf } from "../../core/lists.ts";
import { type Arm, movesOptions } from "../../experiment/arms.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { listChanges } from "../../results/compare/changed-settings.ts";
import type { RunFile } from "../../results/run-file/run-file.ts";
import type { Link } from "../read-link.ts";
import { comparableSettings } from "./differences.ts";

/**
 * The link with only the run's arms, if the run asks the first of its questions with some of its methods. Otherwise null.
 * A link hashes only its whole sample, so this goes by the settings that decide the sample.
 */
export function partAskedBy(link: Link, { experiment: ours, arms, migratedFrom }: RunFile): Link | null {
  const theirs = link.experiment;
  const rest = (experiment: Experiment): object => ({ ...comparableSettings(experiment), limit: null, methods: null });
  const isStart =
    (ours.limit ?? Infinity) < (theirs.limit ?? Infinity) &&
    listChanges(rest(theirs), rest(ours), ["", ""]).length === 0 &&
    theirs.models.length === ours.models.length &&
    movesOptions(theirs) === movesOptions(ours) &&
    link.migratedFrom === migratedFrom &&
    // Examples that are held out of the questions change with the sample's size, and so does the sample.
    ours.datasets.every(({ demos, pin }) => demos !== null && demos.pin !== pin);
  if (!isStart) return null;

  const keyOf = ({ group, repeat, method, reading, shots, settings }: Arm): string =>
    JSON.stringify([group, repeat, method, reading, shots, settings]);
  const places = new Map(link.arms.map((arm, index) => [keyOf(arm), index]));
  const kept = arms.flatMap((arm) => places.get(keyOf(arm)) ?? []);
  if (kept.length < arms.length) return null;
  const pick = <T>(list: readonly T[]): T[] => kept.map((index) => at(list, index));
  return {
    ...link,
    arms: pick(link.arms),
    answers: pick(link.answers),
    unsound: link.unsound && kept.map((index) => link.unsound?.[index] ?? ""),
    rows: groupsOf(kept, ours.repeats).map((repeats) => at(link.rows, at(repeats, 0) / ours.repeats)),
  };
}
