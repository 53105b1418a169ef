// A list of classes as people type it, one a line: "refund", "refund: wants money back", or "3 = refund".
import type { Class } from "../../core/question.ts";

const LINE =
  /^(?:[-*•] +)?(?:(?<label>-?\d+)(?: *[=;\t]|[:,](?!\d)|[.)] ) *(?=.*\p{L}))?(?<name>.*?)(?:(?::\s|\t)(?<description>.*))?$/su;

export function parseClassLines(text: string): Class[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  return lines.filter(Boolean).map((line) => {
    const { label, name = "", description = "" } = LINE.exec(line)?.groups ?? {};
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
