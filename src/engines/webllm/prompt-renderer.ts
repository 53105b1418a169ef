import { messageOf } from "../../core/errors.ts";
import { asMessages } from "../../core/messages-as-text.ts";
import type { Site } from "../../io/download.ts";
import { findCustomEntry, findListedModel } from "../catalogue/catalogue.ts";
import type { ModelSource, PromptRenderer } from "../engine.ts";
import { openCustomModel } from "./custom-models/open.ts";
import { describeModel } from "./model-files.ts";
import { createRenderer } from "./tokenizer/load-tokenizer.ts";

/** Files that are not in the cache are worth only a short wait. */
const TIMEOUT_MS = 10_000;

/** Renders with the chat template that a run used, or as bare messages if the model's files are unavailable. */
export async function promptRenderer({ name, pin }: ModelSource, site: Site): Promise<PromptRenderer> {
  try {
    const transfer = { site, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const listed = await findListedModel(name);
    const entry = listed?.quantization
      ? await openCustomModel(name, pin, transfer)
      : (listed ?? (await findCustomEntry(name, pin)));
    if (!entry) throw new Error(`${name} is not one of the page's models.`);
    const files = await describeModel(entry, transfer);
    if (pin !== null && pin !== files.hash) throw new Error("The model's files have changed since this run.");
    return { render: await createRenderer(files), problem: null };
  } catch (error) {
    return { render: asMessages, problem: messageOf(error) };
  }
}
