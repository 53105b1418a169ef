// The heading of one group's results.
import { counted } from "../../core/format-text.ts";
import { type Axis, describeGroupAxis, HEADING_AXES, notableAxes } from "../../core/grid-axes.ts";
import { at } from "../../core/lists.ts";
import type { MethodResult } from "../method-result.ts";

export type HeadingPart = [about: Axis | "questions" | "repeats", text: string];

/** Such as "practice", "sample", "40 questions", "5 examples" and "3 repeats". */
export function headingParts(methods: readonly Pick<MethodResult, "arm" | "row">[], repeats: number): HeadingPart[] {
  const arms = methods.map(({ arm }) => arm);
  const { size } = at(arms, 0);
  const asked = Math.ceil(Math.max(...methods.map(({ row }) => row.items)) / repeats);
  const questions = `${asked < size ? `${asked.toLocaleString("en-US")} of ` : ""}${counted(size, "question")}`;
  const axes = notableAxes(at(arms, 0), HEADING_AXES);
  const parts = axes.map((axis): HeadingPart => [axis, describeGroupAxis(arms, axis)]);
  parts.splice(axes.indexOf("dataset") + 1, 0, ["questions", questions]);
  return repeats > 1 ? [...parts, ["repeats", counted(repeats, "repeat")]] : parts;
}

export function joinHeading(parts: readonly HeadingPart[]): string {
  return parts.map(([, text]) => text).join(" · ");
}
