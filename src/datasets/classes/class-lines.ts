// A list of classes as people type it, one a line: "refund", "refund: wants money back", or "3 = refund".
import type { Class } from "../../core/question.ts";

const LINE =
  /^(?:[-*•] +)?(?:(?<label>-?\d+)(?: *[=;\t]|[:,](?!\d)|[.)] ) *(?=.*\p{L}))?(?<name>.*?)(?:(?::\s|\t)(?<description>.*))?$/su;
const NUMBER_LAST = /^(?:[-*•] +)?(?<name>\p{L}.*?)(?: *[=\t]|: ) *(?<label>-?\d+)$/u;

export function parseClassLines(text: string): Class[] {
  const filled = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("# "));
  // Such as "Classes:".
  const hasHeading =
    filled.findLastIndex((line) => line.endsWith(":")) === 0 && !filled.some((line) => line.includes(": "));
  const lines = filled.slice(Number(hasHeading));
  const pattern = lines.every((line) => NUMBER_LAST.test(line)) ? NUMBER_LAST : LINE;
  return lines.map((line) => {
    const { label, name = "", description = "" } = pattern.exec(line.replace(/:$/, ""))?.groups ?? {};
    return {
      name: name.trim(),
      ...(description.trim() && { description: description.trim() }),
      ...(label && { label }),
    };
  });
}

export function formatClassLines(classes: readonly Class[]): string {
  const lineOf = ({ label, name, description }: Class): string =>
    (label === undefined ? "" : `${label} = `) + name + (description === undefined ? "" : `: ${description}`);
  return classes.map(lineOf).join("\n");
}
