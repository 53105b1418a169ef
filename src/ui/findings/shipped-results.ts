// Opens the study's results, and turns one into an experiment that this browser can run.
import { InputError } from "../../core/errors.ts";
import { builtInModel } from "../../engines/catalogue/built-in-models.ts";
import { findGgufVariant } from "../../engines/catalogue/gguf-models.ts";
import { type Link, readLink } from "../../links/read-link.ts";
import { draft, toDraft, updateDraft } from "../state/draft.ts";
import { hasRealGpu } from "../state/library.ts";
import { discardPendingEdits } from "../state/pending-edits.ts";
import { routeToHash } from "../state/route.ts";

/** The study ran a file of this model, which Winnow does not ship. */
const STUDIED = "smollm2-1.7b";
const FOLDER = "../../../findings/results";
const LINKS = import.meta.glob<string>("../../../findings/results/*.txt", {
  query: "?raw",
  import: "default",
  eager: true,
});

export async function openResult(name: string): Promise<Link> {
  const link = LINKS[`${FOLDER}/${name}.txt`];
  if (link === undefined) throw new InputError("The study has no result of that name.");
  return readLink(link);
}

/** The study's model in the 4-bit form that suits this browser. llama.cpp is ten times as fast as a software GPU. */
export function studiedModel(): string {
  return (hasRealGpu() ? builtInModel : findGgufVariant)(STUDIED)?.name ?? STUDIED;
}

/** Opens the form with the experiment, except for the part that the user is to choose. */
export async function fillForm(name: string, choose: "model" | "questions"): Promise<void> {
  const { models, modelLabels, servers } = draft.value;
  const filled = { ...toDraft((await openResult(name)).experiment), modelLabels, servers };
  discardPendingEdits();
  updateDraft(
    choose === "model"
      ? { ...filled, models }
      : { ...filled, models: [studiedModel()], questions: null, examples: null, skipReferring: null },
  );
  location.hash = `${routeToHash({ view: "new" })}?choose=${choose}`;
}
