// Whether a model can do what an experiment asks, and what a reader must know where it does so with limits.
import type { Capabilities, ResolvedModel } from "../engines/engine.ts";
import { methodInfo } from "../methods/registry.ts";
import type { Layout } from "../readings/prompts/build-prompt.ts";
import { READINGS } from "../readings/registry.ts";
import type { Experiment, MethodSpec } from "./schema.ts";

export type ModelLimits = Pick<ResolvedModel, "source" | "capabilities">;

const WRITTEN_ANSWERS =
  "Use the text reading, which takes the answer that the model writes, with eot-prompt in place of eot " +
  "(--reading text --methods standard,eot-prompt,sede,debias).";

/** Each thing that the experiment needs and the model lacks, with advice. */
export function missingCapabilities(can: Capabilities, experiment: Experiment): string[] {
  return inEveryLayout(experiment, (layout) => missingInLayout(can, layout, experiment));
}

export function capabilityNotes(model: ModelLimits, experiment: Experiment): string[] {
  return inEveryLayout(experiment, (layout) => notesInLayout(model, layout, experiment));
}

function inEveryLayout({ layout, prompts }: Experiment, describe: (layout: Layout) => string[]): string[] {
  return [...new Set((prompts?.map((prompt) => prompt.layout ?? layout) ?? [layout]).flatMap(describe))];
}

function missingInLayout(can: Capabilities, layout: Layout, { methods }: Experiment): string[] {
  const missing = [];
  if (methods.some(({ reading }) => reading === "cloze") && !can.cloze) {
    missing.push("It does not score a prompt's own tokens, as the cloze reading needs. Use another reading.");
  }
  // Cloze has a prompt of its own, but PoE's second pass lists the options even then.
  const laidOut = methods.filter(({ name, reading }) => READINGS[reading].listsOptions || name === "poe");
  if (laidOut.length === 0) return missing;

  const [support, other] = layout === "plain" ? [can.plain, can.chat] : [can.chat, can.plain];
  const [kind, otherLayout] = layout === "plain" ? ["plain", "chat"] : ["chat", "plain"];
  if (!support) {
    missing.push(`It answers no ${kind} completions. Use the ${otherLayout} layout (--layout ${otherLayout}).`);
  } else if (layout === "prefill" && !can.prefill) {
    missing.push("It does not go on from a reply that has begun. Use the chat layout (--layout chat).");
  }
  const reading = laidOut.some((spec) => READINGS[spec.reading].givesProbabilities && !isOnlyWriting(spec));
  if (reading && (support ?? other)?.probabilities === false) {
    const elsewhere =
      support && other?.probabilities
        ? ` Or use the ${otherLayout} layout (--layout ${otherLayout}), in which it gives them.`
        : "";
    missing.push(`It gives no log-probabilities. ${WRITTEN_ANSWERS}${elsewhere}`);
  }
  return missing;
}

/** The baselines for open questions read no labels, whatever their reading. */
function isOnlyWriting(spec: MethodSpec): boolean {
  const { openEnded = false, baselines } = methodInfo(spec);
  return openEnded && baselines === undefined;
}

function notesInLayout({ source, capabilities }: ModelLimits, layout: Layout, { methods }: Experiment): string[] {
  const { chat, plain, prefill, systemRole, countsTokens } = capabilities;
  const inChat = layout !== "plain";
  const reasons = methods.some(
    (spec) => spec.reading.includes("cot") || spec.name === "eot-prompt" || methodInfo(spec).openEnded,
  );
  return [
    inChat && !systemRole && "the server takes no system message, so the instruction opens the first user turn.",
    inChat &&
      !prefill &&
      reasons &&
      "the server does not go on from a reply that has begun, so the cues of its reasoning are in user turns.",
    (inChat ? chat : plain)?.temperature === false &&
      "the server takes no temperature, so what the model writes is sampled, and may differ on every run.",
    !countsTokens && "the server does not count tokens, so its token counts are estimates.",
  ].flatMap((note) => (note ? `${source.name}: ${note}` : []));
}
