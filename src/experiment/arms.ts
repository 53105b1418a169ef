import { type Coordinates, countGroups, listGroups } from "../core/axes.ts";
import { InputError } from "../core/errors.ts";
import { at, range } from "../core/lists.ts";
import { counted } from "../core/format-text.ts";
import { methodInfo } from "../methods/registry.ts";
import { LETTERS } from "../readings/prompts/labels.ts";
import type { PromptStyle } from "../readings/prompts/build-prompt.ts";
import type { Reading } from "../readings/reading.ts";
import { type ReadingName, READINGS } from "../readings/registry.ts";
import { examplesFor } from "./reading-compatibility.ts";
import { type Experiment, type MethodSpec, settingsOf, withSettings } from "./schema.ts";

/** One cell of an experiment's grid. */
export interface Arm extends Coordinates {
  method: string;
  settings: Record<string, unknown>;
  reading: ReadingName;
  /** The examples really shown, which a small file can make fewer than were asked for. */
  shots: number;
  repeat: number;
  /** The method's title, with whatever tells it from another use of the same method. */
  label: string;
  /** Arms with the same number differ only in method and repeat. They are compared with each other. */
  group: number;
}

/** Past this, planning a grid would take the page down. */
const MAX_ARMS = 50_000;

export type ShotsOf = (dataset: string, wanted: number | "options") => number;

/** Without making them, since a few lines of JSON can describe billions. */
export function countArms(experiment: Experiment): number {
  return countGroups(experiment) * methodsOf(experiment).length * experiment.repeats;
}

export function checkGrid(experiment: Experiment): void {
  const arms = countArms(experiment);
  if (arms <= MAX_ARMS) return;
  throw new InputError(
    `The experiment's models, datasets, option counts, shots, methods and repeats make ${counted(arms, "arm")}, ` +
      `and the limit is ${counted(MAX_ARMS, "arm")}.`,
  );
}

/** The baseline comes first in each group, and a method's repeats are adjacent. */
export function expandArms(experiment: Experiment, shotsOf: ShotsOf): Arm[] {
  const methods = methodsOf(experiment);
  const labels = methods.map((spec) => labelOf(spec, methods));
  return listGroups(experiment).flatMap(({ shots, options, ...coordinates }, group) =>
    methods.flatMap((spec, index) =>
      range(experiment.repeats).map((repeat) => ({
        ...coordinates,
        method: spec.name,
        settings: settingsOf(spec),
        reading: spec.reading,
        shots: shotsOf(coordinates.dataset, ownShotsOf(spec) ?? shots),
        options,
        repeat,
        label: at(labels, index),
        group,
      })),
    ),
  );
}

/** `instruction` is the one for the arm's dataset. */
export function promptStyleOf(experiment: Experiment, instruction = experiment.instruction): PromptStyle {
  return { labels: LETTERS, layout: experiment.layout, instruction };
}

/** The experiment's methods, each after any baselines that it brings with it. */
export function methodsOf({ methods }: Experiment): MethodSpec[] {
  const all = methods.flatMap((spec) => {
    const baselines = (methodInfo(spec.name).baselines ?? []).map((name) => {
      const shared = methodInfo(name).fields.map(({ key }) => [key, spec[key]] as const);
      return withSettings({ name, reading: "direct", shots: spec.shots, ...Object.fromEntries(shared) });
    });
    const inherited = Object.entries(methodInfo(spec.name).inherits ?? {})
      .filter(([key]) => spec[key] === null)
      .map(([key, source]) => {
        const initial = methodInfo(source).fields.find((field) => field.key === key)?.initial;
        return [key, methods.find(({ name }) => name === source)?.[key] ?? initial] as const;
      });
    return [...baselines, { ...spec, ...Object.fromEntries(inherited) }];
  });
  return [...new Map(all.map((spec) => [JSON.stringify(spec), spec])).values()];
}

export function changesOptionCount({ options }: Experiment): boolean {
  return options.some((count) => count !== "+0");
}

/** Whether some method shows a question's options otherwise than the file has them, or than another method does. */
export function movesOptions({ methods }: Experiment): boolean {
  return (
    methods.some(({ name }) => !methodInfo(name).keepsOptions) ||
    new Set(methods.map(({ reading }) => READINGS[reading].listsOptions)).size > 1
  );
}

export function exampleKindOf({ name, reading }: Pick<MethodSpec, "name" | "reading">): Reading["examples"] {
  return examplesFor(methodInfo(name), READINGS[reading]);
}

/** The method's own number of examples, if it has one or shows none. */
export function ownShotsOf(spec: MethodSpec): MethodSpec["shots"] {
  return exampleKindOf(spec) === "none" ? 0 : spec.shots;
}

function labelOf(spec: MethodSpec, all: readonly MethodSpec[]): string {
  const namesakes = all.filter(({ name }) => name === spec.name);
  const distinguishes = (key: string, value: unknown): boolean =>
    (key === "shots" && value !== null) ||
    (key === "reading" && value !== "direct" && all.some(({ reading }) => reading !== value)) ||
    namesakes.some((other) => key in other && other[key] !== value);
  const differences = Object.entries(spec)
    .filter(([key, value]) => distinguishes(key, value) && (key !== "shots" || exampleKindOf(spec) !== "none"))
    .map(([key, value]) =>
      key === "reading"
        ? String(value)
        : `${key} ${value === null ? "default" : JSON.stringify(value).replaceAll('"', "")}`,
    );
  const { title } = methodInfo(spec.name);
  return differences.length > 0 ? `${title} (${differences.join(", ")})` : title;
}
