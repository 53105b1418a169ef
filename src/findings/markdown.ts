// The blocks of the README and of docs/findings.md that hold the study's figures.
import { InputError } from "../core/errors.ts";
import { DASH, signedWithInterval } from "../results/report/format-numbers.ts";
import type { Finding, StudySummary } from "./finding.ts";

/** The claims that a method beats Standard, whatever their verdicts. */
const HEADLINES = ["eot", "sede", "debias-gain", "wordings", "classes", "banking77-wordings"];
const BLOCK = /(<!-- findings: written by `npm run findings` -->).*?(<!-- end of findings -->)/s;

export function headlineBlock({ model, findings }: StudySummary): string {
  const lines = findings
    .filter(({ id }) => HEADLINES.includes(id))
    .map((finding) => `- ${sentence(finding)}${detailsIfSettled(finding)}`);
  if (lines.length === 0) return "";
  return [`[What we found on ${model}](docs/findings.md), with 95% intervals:`, "", ...lines].join("\n");
}

/** `awaited` are the experiments that have no result. */
export function findingsBlock({ findings }: StudySummary, awaited: readonly string[]): string {
  const rows = findings.flatMap(({ figures, experiment }, index) =>
    // The parts of a pooled figure are left to the page.
    figures
      .filter((figure) => figure.decides || figure.experiment !== experiment)
      .map(({ setting, decides, questions, scores, gap, calls, tokens }) => {
        const name = `${index + 1}. ${decides ? setting : `_${setting}_`}`;
        return [name, questions, scores, gap ? signedWithInterval(gap) : DASH, calls, tokens];
      }),
  );
  const head = ["Claim", "Questions", "Accuracy", "Difference", "Calls", "Tokens"];
  const table = [head, head.map((_, column) => (column === 0 ? "-" : "-:")), ...rows];
  return [
    findings.map((finding, index) => `${index + 1}. ${sentence(finding)} ${finding.paper}`).join("\n"),
    rows.length > 0 ? table.map((cells) => `| ${cells.join(" | ")} |`).join("\n") : "",
    awaited.length > 0 ? `Not yet run: ${awaited.map((name) => `\`${name}\``).join(", ")}.` : "",
  ].join("\n\n");
}

export function withBlock(page: string, path: string, block: string): string {
  if (!BLOCK.test(page)) throw new InputError(`${path} has lost the two comments that mark the findings' place.`);
  return page.replace(BLOCK, (_, start: string, end: string) => [start, block, end].join("\n\n"));
}

function sentence({ claim, verdict, because }: Finding): string {
  return `“${claim}.” **${verdict}**${because}`;
}

function detailsIfSettled({ figures, paper }: Finding): string {
  const figure = figures.find(({ decides, gap }) => decides && gap?.sign);
  if (!figure) return "";
  const { questions, scores, tokens } = figure;
  return ` On ${questions} questions, accuracy went ${scores} and tokens per question ${tokens}. ${paper}`;
}
