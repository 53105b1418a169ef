// Prepares `winnow run LINK`: shows the sender's results, asks for consent, and reads the user's files.
import { InputError } from "../../core/errors.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import type { OpenedDataset } from "../../datasets/sources/open-dataset.ts";
import { allModels } from "../../engines/catalogue/catalogue.ts";
import type { DatasetUse } from "../../experiment/dataset-uses.ts";
import { withoutPin } from "../../experiment/reselect-source.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { supplyClasses } from "../../links/listed-classes.ts";
import type { Link } from "../../links/read-link.ts";
import { datasetsToSupply, listRequiredDownloads } from "../../links/required-downloads.ts";
import { senderNotes, senderNotice, senderSections } from "../../links/sender-results.ts";
import { embeddedDatasets, openMatchingDataset } from "../../links/supply-datasets.ts";
import { typedEndpoint } from "../flags/endpoint-flags.ts";
import { applyFlags, type ExperimentFlags } from "../flags/experiment-flags.ts";
import type { LinkFlags } from "../flags/link-flags.ts";
import { formatHeadline, formatModels } from "../output/format-results.ts";
import { type Prompter, isYes, terminalPrompter } from "../output/terminal.ts";
import { confirmMethodFiles } from "./confirm-method-files.ts";
import { openDataset } from "./read-datasets.ts";
import { resolveInputs, type ResolvedInputs } from "./resolve-inputs.ts";

/** Reads only files that the flags name, and contacts no host and runs no code before the user has agreed. */
export async function acceptLink(
  sent: Link,
  given: ExperimentFlags & LinkFlags,
  network: Network,
  prompter = terminalPrompter(),
): Promise<ResolvedInputs> {
  // `--classes` supplies the classes that the link lacks. If it lacks none, they override its classes.
  let [link, flags] = [sent, given];
  for (const [index, { classesHash }] of sent.sets.entries()) {
    if (classesHash === undefined || !given.classes) continue;
    link = await supplyClasses(link, index, given.classes);
    flags = { ...given, classes: undefined };
  }
  // `--dataset` and `--demos` supply the datasets that the link lacks. If it lacks none, they override its datasets.
  const missing = datasetsToSupply(link);
  const sources = missing.length > 0 ? [...(flags.dataset ?? []), ...(flags.demos ? [flags.demos] : [])] : [];
  const overrides = missing.length > 0 ? { ...flags, dataset: undefined, demos: undefined } : flags;
  const models = link.experiment.models.map((spec) => (flags.unpin ? withoutPin(spec) : spec));

  const summary = [
    senderNotice(link),
    ...formatModels(link),
    ...senderSections(link).map(formatHeadline),
    senderNotes(link).join("\n"),
  ];
  prompter.tell(`${summary.join("\n\n")}\n`);
  const unlisted = link.sets.find(({ classesHash, reference }) => classesHash !== undefined && !reference.classes);
  if (unlisted && !overrides.dataset)
    throw new InputError(
      `The classes that the sender listed for ${unlisted.reference.source} are not in the link. ` +
        "Get them from the sender, and give them with --classes FILE.",
    );
  const experiment = applyFlags({ ...link.experiment, models }, overrides);
  await confirmMethodFiles(experiment, flags, prompter);
  await confirmDownloads(link, experiment, flags, prompter);

  const paths: string[] = [];
  const supplied = await readMissingDatasets(missing, sources, { folder: ".", network, paths });
  const rest = await resolveInputs(experiment, overrides, null, network);
  return { ...rest, sets: [...embeddedDatasets(link), ...supplied, ...rest.sets], paths: [...paths, ...rest.paths] };
}

async function confirmDownloads(
  link: Link,
  experiment: Experiment,
  flags: ExperimentFlags & LinkFlags,
  { tell, ask }: Prompter,
): Promise<void> {
  const models = await allModels();
  const needs = listRequiredDownloads(link, experiment, models);
  tell(["Running it needs:", ...needs.map(({ what, size, from }) => `  ${what} (${size}): ${from}`), ""].join("\n"));

  // Consent is needed for the link's hosts that are still in use, and that the user did not type.
  const typed = typedEndpoint(flags);
  const untyped = link.experiment.models.filter(({ endpoint }) => endpoint === undefined || endpoint !== typed);
  const used = new Set(needs.flatMap((need) => need.hosts));
  const unconfirmed = listRequiredDownloads(link, { ...link.experiment, models: untyped }, models).filter((need) =>
    need.hosts.some((host) => used.has(host)),
  );
  if (flags.yes || unconfirmed.length === 0) return;
  const hosts = [...used].join(", ");
  if (ask) {
    if (!isYes(await ask(`Contact ${hosts} and run it? [y/N] `)))
      throw new InputError("Nothing was downloaded or run.");
  } else if (unconfirmed.some(({ builtIn }) => !builtIn)) {
    throw new InputError(`This link needs ${hosts}. Nothing was downloaded or run; add --yes to agree.`);
  }
}

/** Matches the user's files to the link's datasets. A dataset with no match may still be in the browser profile. */
async function readMissingDatasets(
  missing: readonly DatasetUse[],
  sources: readonly string[],
  options: Parameters<typeof openDataset>[2],
): Promise<OpenedDataset[]> {
  const supplied = new Map<DatasetUse, OpenedDataset>();
  for (const source of sources) {
    const errors: unknown[] = [];
    for (const set of missing) {
      try {
        const opened = await openMatchingDataset(set, (tried) => openDataset({ ...tried, source }, set.role, options));
        supplied.set(set, opened);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        errors.push(error);
      }
    }
    if (errors.length === missing.length) throw errors[0];
  }
  return [...supplied.values()];
}
