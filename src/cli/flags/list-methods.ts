// The end of `winnow run --help`: what each method and reading does.
import { METHOD_INFOS } from "../../methods/registry.ts";
import { READINGS } from "../../readings/registry.ts";

export function listMethodsAndReadings(): string {
  const section = (title: string, entries: readonly { name: string; summary: string }[]): string =>
    [`\n${title}`, ...entries.map(({ name, summary }) => `  ${name.padEnd(15)}${summary}`)].join("\n");
  return [
    section("Methods (--methods):", METHOD_INFOS),
    section('Readings (--reading). A label is the letter before an option, such as "A":', Object.values(READINGS)),
  ].join("\n");
}
