// The papers' claims and a few of our own, with the comparisons that test each.
import { counted } from "../core/format-text.ts";
import { at } from "../core/lists.ts";
import { methodResults } from "../results/method-result.ts";
import { type Contrast, contrast, describeSetting, gainContrast, pooledContrast, type Side } from "./contrast.ts";
import type { Finding } from "./finding.ts";
import type { Result } from "./result.ts";

export interface Claim extends Pick<Finding, "id" | "claim" | "paper" | "measure"> {
  /** The sign of the difference that the claim predicts. */
  predicts: 1 | -1;
  /** Only those whose results exist. */
  tests: Contrast[];
  context?: Contrast[];
  /** If set, the claim also needs every figure of `context` to point its way. */
  everywhere?: boolean;
  /** `gap` is such as "3.0 points above". */
  describe: (gap: string) => string;
}

const ARC = ["arc-easy", "arc-challenge"];
const FEW_OPTIONS = "commonsenseqa-5-10";
const MANY_OPTIONS = "commonsenseqa-20";

export function listClaims(results: readonly Result[]): Claim[] {
  const groupsIn = (...names: string[]): Side[][] =>
    names
      .flatMap((name) => results.filter((result) => result.name === name))
      .flatMap((result) => methodResults(result.link).map((group) => group.map((one) => ({ ...one, result }))));
  const against = (baseline: string, method: string, groups: readonly Side[][]): [Side, Side][] =>
    groups.flatMap((group) => {
      const base = group.find((side) => side.method === baseline);
      return base ? group.filter((side) => side.method === method).map((side): [Side, Side] => [base, side]) : [];
    });
  const compare = (baseline: string, method: string, ...names: string[]): Contrast[] =>
    against(baseline, method, groupsIn(...names)).map((sides) => contrast(...sides));

  const [fewest] = against("standard", "sede", groupsIn(FEW_OPTIONS));
  const more = against("standard", "sede", groupsIn(FEW_OPTIONS, MANY_OPTIONS)).slice(1);
  const fewestOptions = fewest?.[0].arm.options ?? "";
  const fromFewest = (side: Side): string => `${fewestOptions} to ${side.arm.options} options`;

  /** The experiment `id` has a baseline and one method. `gain` says which gain of that method it puts to the test. */
  function acrossWordings(id: string, gain: string): Claim {
    const wordings = groupsIn(id).map((group): [Side, Side] => [at(group, 0), at(group, 1)]);
    const [baselineName = "", methodName = ""] = wordings[0]?.map(({ label }) => label) ?? [];
    return {
      id,
      claim: `${methodName}'s ${gain} holds across wordings`,
      paper: "Neither paper tests this.",
      measure: `${methodName} minus ${baselineName}`,
      predicts: 1,
      tests: wordings
        .slice(0, 1)
        .map(([side]) => pooledContrast(wordings, `${describeSetting(side)}, ${counted(wordings.length, "wording")}`)),
      context: wordings.map(([baseline, side]) => contrast(baseline, side, `“${side.arm.prompt ?? ""}”`)),
      everywhere: true,
      describe: (gap) => `${methodName} scores ${gap} ${baselineName}`,
    };
  }

  return [
    {
      id: "eot",
      claim: "EoT beats Standard",
      paper: "Its paper has 0.2 to 1.5 points on ARC (Table 2).",
      measure: "EoT minus Standard",
      predicts: 1,
      tests: against("standard", "eot", groupsIn(...ARC)).map(([baseline, side]) => {
        const fitted = at(side.result.arms, side.row.arm).fittedThreshold;
        return contrast(
          baseline,
          side,
          describeSetting(side) + (fitted === undefined ? "" : `, fitted threshold ${fitted}`),
        );
      }),
      describe: (gap) => `EoT scores ${gap} Standard`,
    },
    {
      id: "options",
      claim: "Accuracy falls as options are added",
      paper: "EoT's paper has 76.8%→73.1% on CommonsenseQA with two more (Table 1).",
      measure: "Standard's change on CommonsenseQA",
      predicts: -1,
      tests: fewest ? more.map(([side]) => contrast(fewest[0], side, fromFewest(side))) : [],
      describe: (gap) => `Standard scores ${gap} its accuracy with ${fewestOptions} options`,
    },
    {
      id: "sede",
      claim: "SEDE beats Standard",
      paper: "For these sets, its paper gives at most a plot (Figure 1).",
      measure: "SEDE minus Standard",
      predicts: 1,
      tests: compare("standard", "sede", ...ARC, FEW_OPTIONS, MANY_OPTIONS),
      describe: (gap) => `SEDE scores ${gap} Standard`,
    },
    {
      id: "sede-growth",
      claim: "SEDE gains more with more options",
      paper: "Its paper plots this in Figure 1.",
      measure: "Change in SEDE's gain on CommonsenseQA",
      predicts: 1,
      tests: fewest ? more.map((sides) => gainContrast(fewest, sides, fromFewest(sides[1]))) : [],
      describe: (gap) => `SEDE's gain is ${gap} its gain with ${fewestOptions} options`,
    },
    {
      id: "debias-gain",
      claim: "DEBIAS beats Standard",
      paper: "For these sets, SEDE's paper gives at most a plot (Figure 1).",
      measure: "DEBIAS minus Standard",
      predicts: 1,
      tests: compare("standard", "debias", ...ARC, FEW_OPTIONS, "commonsenseqa-20-debias"),
      describe: (gap) => `DEBIAS scores ${gap} Standard`,
    },
    {
      id: "debias",
      claim: "With many options, SEDE beats DEBIAS at equal calls",
      paper: "The plot in SEDE's paper has the two alike up to about 15 options.",
      measure: "SEDE minus DEBIAS",
      predicts: 1,
      tests: compare("debias", "sede", "commonsenseqa-20-debias"),
      context: compare("debias", "sede", ...ARC, FEW_OPTIONS),
      describe: (gap) => `SEDE scores ${gap} DEBIAS`,
    },
    acrossWordings("wordings", "gain on CommonsenseQA"),
    {
      id: "classes",
      claim: "SEDE beats Standard on many classes",
      paper:
        "Neither paper tests this. The task is to sort bank customers' questions into 77 classes. " +
        "Standard picks a number from one long list, and SEDE a letter from a short list " +
        "after each text, so a gain may come from that layout and not from the tournament.",
      measure: "SEDE minus Standard",
      predicts: 1,
      tests: compare("standard", "sede", "banking77"),
      describe: (gap) => `SEDE scores ${gap} Standard`,
    },
    acrossWordings("banking77-wordings", "gain on many classes"),
  ];
}
