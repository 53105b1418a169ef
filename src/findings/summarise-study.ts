// Tests each claim on the results that exist, and puts its verdict into words.
import { at } from "../core/lists.ts";
import { judgingOf } from "../experiment/judging.ts";
import { thousandths } from "../links/encoding/packed-results.ts";
import { points, signed, span } from "../results/report/format-numbers.ts";
import { comparePairs } from "../stats/compare-pairs.ts";
import { type Claim, listClaims } from "./claims.ts";
import type { Contrast } from "./contrast.ts";
import type { Figure, Finding, StudySummary } from "./finding.ts";
import type { Result } from "./result.ts";

const NOT_SETTLED = "Not settled at this size";

/** Claims that are confirmed or contradicted come first. */
export function summariseStudy(results: readonly Result[]): StudySummary {
  const name = results[0]?.link.experiment.models[0]?.name ?? "";
  return {
    model: name.replace(/^.*\/|\.gguf$/g, ""),
    findings: listClaims(results)
      .filter(({ tests }) => tests.length > 0)
      .map(judge)
      .toSorted((a, b) => Number(a.verdict === NOT_SETTLED) - Number(b.verdict === NOT_SETTLED)),
  };
}

function judge(given: Claim): Finding {
  const { id, claim, paper, measure, predicts, everywhere } = given;
  const [tests, context] = [toFigures(given.tests, true), toFigures(given.context ?? [], false)];
  const lead = ({ gap }: Figure): number => (gap ? predicts * gap.difference : -Infinity);
  const agreeing = tests.filter(({ gap }) => gap?.sign === predicts);
  const opposing = [...tests, ...(everywhere ? context : [])].filter(({ gap }) => gap?.sign === -predicts);
  const leaning = (sign: number): number => tests.filter((figure) => figure.gap && sign * lead(figure) > 0).length;
  const ahead = context.filter((figure) => lead(figure) > 0).length;
  const isConfirmed = agreeing.length > 0 && (!everywhere || ahead === context.length);
  const verdict = opposing.length > 0 ? "Contradicted" : isConfirmed ? "Confirmed" : NOT_SETTLED;

  // The sentence quotes the figure that speaks most for its verdict, or for the claim if it is not settled.
  const byLead = [opposing, agreeing, tests].find(({ length }) => length > 0)?.toSorted((a, b) => lead(b) - lead(a));
  const quoted = byLead?.at(opposing.length > 0 ? -1 : 0) ?? at(tests, 0);
  const share = ({ length }: readonly Figure[]): string => ` in ${length} of ${tests.length} comparisons`;
  const opening = {
    Confirmed: `${share(agreeing)}: `,
    Contradicted: `${share(opposing)}${agreeing.length > 0 ? `, though confirmed in ${agreeing.length}` : ""}: `,
    [NOT_SETTLED]: `: of ${tests.length} comparisons, ${leaning(1)} leaned its way and ${leaning(-1)} the other, none clearly. In the most favourable, `,
  };
  const isOneOfSeveral = (opposing.length > 0 ? opposing : agreeing).length > 1;
  const reversed = context.filter(({ gap }) => gap?.sign === -predicts).length;
  const ending = everywhere
    ? `, and is ahead with ${ahead} of the ${context.length} wordings`
    : reversed > 0
      ? `, and is behind in ${reversed} of ${context.length} other settings`
      : "";
  const because = `${tests.length > 1 ? opening[verdict] : ": "}${describeFigure(given, quoted, isOneOfSeveral)}${ending}.`;
  return {
    id,
    claim,
    paper,
    measure,
    verdict,
    because,
    experiment: quoted.experiment,
    figures: [...context, ...tests],
  };
}

function describeFigure({ describe }: Claim, { gap, setting }: Figure, isLargest: boolean): string {
  if (!gap) return `no question of ${setting} was answered both ways`;
  const { difference, interval } = gap;
  const size = points(Math.abs(difference));
  const words = Number(size) === 0 ? "level with" : `${size} points ${difference > 0 ? "above" : "below"}`;
  return `${describe((isLargest ? "up to " : "") + words)} (${setting}: ${span(interval, signed)})`;
}

/** The contrasts share the error rate. If a run could stop early, all get intervals that allow for it. */
function toFigures(contrasts: readonly Contrast[], decides: boolean): Figure[] {
  const judgings = contrasts.flatMap(({ results }) => results.map(({ link }) => judgingOf(link.experiment, true)));
  const judging = judgings.find(({ sequential }) => sequential) ?? judgings[0];
  if (!judging) return [];
  const family = contrasts.map(({ pairs, repeats }, index) => ({ index, pairs: [...pairs.values()], repeats }));
  const compared = comparePairs(family, judging);
  return contrasts.map(({ experiment, setting, method, pairs, scale, scores, calls, tokens }, place): Figure => {
    const paired = compared.find(({ index }) => index === place)?.paired;
    const scaled = (share: number): number => thousandths(scale * share) / 1000;
    const gap: Figure["gap"] = paired
      ? {
          difference: scaled(paired.difference),
          interval: [scaled(paired.interval[0]), scaled(paired.interval[1])],
          sign: paired.verdict === "better" ? 1 : paired.verdict === "worse" ? -1 : 0,
        }
      : null;
    return { experiment, setting, method, decides, questions: pairs.size, gap, scores, calls, tokens };
  });
}
