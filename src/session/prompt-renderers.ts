import { asMessages } from "../core/messages-as-text.ts";
import { messageOf } from "../core/errors.ts";
import type { Prompt } from "../core/model.ts";
import { allModels, listedModel } from "../engines/catalogue.ts";
import { shelvedEntry } from "../engines/webllm/custom-models/catalogue-entry.ts";
import { openOwnModel } from "../engines/webllm/custom-models/open.ts";
import { asSent } from "../engines/openai/adapt-messages.ts";
import type { EndpointReport } from "../engines/openai/report.ts";
import { describeModel } from "../engines/webllm/downloads/model-files.ts";
import { promptRenderer } from "../engines/webllm/tokenizer/render-prompt.ts";
import type { Experiment } from "../experiment/schema.ts";
import type { Site } from "../io/download.ts";

/** Files that are not in the cache are worth a short wait, and no more. */
const PATIENCE_MS = 10_000;

const SERVERS_TEMPLATE = "Only the server has it.";

export interface Renderer {
  render: (prompt: Prompt) => string;
  /** Why this is not the model's own template, if it is not. */
  problem: string | null;
}

export function servedRenderer(report: EndpointReport): Renderer {
  return { render: (prompt) => asSent(prompt, report), problem: SERVERS_TEMPLATE };
}

/** The model's chat template as a run used it, or else the messages as they are. */
export async function rendererFor(
  { name, pin, endpoint }: Experiment["models"][number],
  site: Site,
): Promise<Renderer> {
  if (endpoint !== undefined) return { render: asMessages, problem: SERVERS_TEMPLATE };
  try {
    const transfer = { site, signal: AbortSignal.timeout(PATIENCE_MS) };
    const listed = await listedModel(name);
    const entry = listed?.quantization
      ? await openOwnModel(name, pin, transfer)
      : (listed ?? (await shelvedEntry(name, pin, await allModels())));
    if (!entry) throw new Error(`${name} is not one of the page's models.`);
    const files = await describeModel(entry, transfer);
    if (pin !== null && pin !== files.hash) throw new Error("The model's files have changed since this run.");
    return { render: await promptRenderer(files), problem: null };
  } catch (error) {
    return { render: asMessages, problem: messageOf(error) };
  }
}
