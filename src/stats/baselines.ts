// Which method each method of a group is tested against.

/** The experiment's `baseline`. Absent means "first". */
export type BaselineRule = "first" | "same-reading" | undefined;

/** Two places among a group's methods. */
export type ComparedPlaces = [baseline: number, other: number];

/** One entry for each method that is not a baseline itself. */
export function comparedPlaces(methods: readonly { reading: string }[], rule: BaselineRule): ComparedPlaces[] {
  return methods.flatMap(({ reading }, place): ComparedPlaces[] => {
    const baseline = rule === "same-reading" ? methods.findIndex((other) => other.reading === reading) : 0;
    return baseline === place ? [] : [[baseline, place]];
  });
}
