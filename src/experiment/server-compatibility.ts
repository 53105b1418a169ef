// Whether a server can do what an experiment asks, and what a reader must know of how it did it.
import { withoutFolders } from "../engines/server-access.ts";
import type { EndpointReport } from "../engines/openai/report.ts";
import { methodInfo } from "../methods/registry.ts";
import { READINGS } from "../readings/registry.ts";
import type { Arm } from "./arms.ts";
import type { Experiment } from "./schema.ts";

export { endpointReport } from "../engines/openai/report.ts";

const WRITTEN_ANSWERS =
  "Use the text reading, which takes the answer that the model writes, with eot-prompt in place of eot: " +
  "--reading text --methods standard,eot-prompt,sede,debias.";

/** Everything that stands in the way, each with its way out. */
export function objectionsTo(report: EndpointReport, { layout, methods }: Experiment): string[] {
  const objections = [];
  if (methods.some(({ reading }) => reading === "cloze") && !report.cloze) {
    objections.push("It does not score a prompt's own tokens, as the cloze reading needs. Use another reading.");
  }
  // Cloze has a prompt of its own, but PoE's second pass lists the options even then.
  const laidOut = methods.filter(({ name, reading }) => READINGS[reading].listsOptions || name === "poe");
  if (laidOut.length === 0) return objections;

  const [dialect, other] = layout === "plain" ? [report.plain, report.chat] : [report.chat, report.plain];
  const [kind, otherLayout] = layout === "plain" ? ["plain", "chat"] : ["chat", "plain"];
  if (!dialect) {
    objections.push(`It answers no ${kind} completions. Use the ${otherLayout} layout: --layout ${otherLayout}.`);
  } else if (layout === "prefill" && report.prefill === null) {
    objections.push("It does not go on from a reply that has begun. Use the chat layout: --layout chat.");
  }
  const reading = laidOut.some((spec) => READINGS[spec.reading].givesProbabilities && !isOnlyWriting(spec.name));
  if (reading && (dialect ?? other)?.listed === 0) {
    const elsewhere = dialect && other?.listed ? ` Or use --layout ${otherLayout}, in which it gives them.` : "";
    objections.push(`It gives no log-probabilities. ${WRITTEN_ANSWERS}${elsewhere}`);
  }
  return objections;
}

/** The baselines for open questions read no labels, whatever their reading. */
function isOnlyWriting(name: string): boolean {
  const { openEnded = false, baselines } = methodInfo(name);
  return openEnded && baselines === undefined;
}

export function aboutEndpoint(report: EndpointReport, arms: readonly Arm[], { layout, models }: Experiment): string[] {
  const { name, answersAs, chat, plain, prefill, systemRole, countsTokens } = report;
  const asked = models.find((spec) => spec.name === name)?.servedAs ?? name;
  const inChat = layout !== "plain";
  const reasons = arms.some(
    ({ method, reading }) => reading.includes("cot") || method === "eot-prompt" || methodInfo(method).openEnded,
  );
  return [
    answersAs !== null &&
      !withoutFolders(answersAs).startsWith(withoutFolders(asked)) &&
      `the server answers as ${answersAs}.`,
    inChat && !systemRole && "the server takes no system message, so the instruction opens the first user turn.",
    inChat &&
      prefill === null &&
      reasons &&
      "the server does not go on from a reply that has begun, so the cues of its reasoning are in user turns.",
    (inChat ? chat : plain)?.refuses.includes("temperature") &&
      "the server takes no temperature, so what the model writes is sampled, and may differ on every run.",
    !countsTokens && "the server does not count tokens, so its token counts are estimates.",
  ].flatMap((warning) => (warning ? `${name}: ${warning}` : []));
}
