import { at, groupBy, mean, sum } from "../core/lists.ts";

/** Kish's design effect, at least 1: the factor by which correlation within clusters inflates the mean's variance. */
export function designEffect(values: readonly number[], clusters: readonly number[]): number {
  const centre = mean(values);
  const residuals = values.map((value) => value - centre);
  const groups = [...groupBy(residuals.keys(), (index) => at(clusters, index)).values()];
  const independent = (sum(residuals.map((residual) => residual ** 2)) * values.length) / (values.length - 1);
  if (groups.length < 2 || !(independent > 1e-12)) return 1;
  // Bell and McCaffrey's correction for each cluster's leverage on the mean.
  const clustered = sum(
    groups.map((group) => sum(group.map((index) => at(residuals, index))) ** 2 / (1 - group.length / values.length)),
  );
  return Math.max(1, clustered / independent);
}
