// `winnow run LINK`, up to the run: the claim, the agreement and the user's files.
import { InputError, isInputError } from "../../core/errors.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import type { OpenedDataset } from "../../datasets/sources/open-dataset.ts";
import { allModels } from "../../engines/catalogue/catalogue.ts";
import { withoutPin } from "../../experiment/pins.ts";
import type { DatasetUse } from "../../experiment/dataset-uses.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { Link } from "../../links/read-link.ts";
import { datasetsToSupply, listRequiredDownloads, type RequiredDownload } from "../../links/required-downloads.ts";
import { senderNotes, senderSections, UNVERIFIED_NOTICE } from "../../links/sender-results.ts";
import { embeddedDatasets, openMatchingDataset } from "../../links/supply-datasets.ts";
import { typedEndpoint } from "../endpoints/forward-requests.ts";
import { applyFlags, type ExperimentFlags } from "../flags/experiment-flags.ts";
import type { LinkFlags } from "../flags/link-flags.ts";
import { formatHeadline } from "../output/format-results.ts";
import { type Prompter, isYes, terminalPrompter } from "../output/terminal.ts";
import { openDataset } from "./read-datasets.ts";
import { resolveInputs, type ResolvedInputs } from "./resolve-inputs.ts";

/** Reads no file but those that the flags name, and contacts no host before the user has agreed. */
export async function acceptLink(
  link: Link,
  flags: ExperimentFlags & LinkFlags,
  network: Network,
  prompter = terminalPrompter(),
): Promise<ResolvedInputs> {
  // Where the link lacks sets, these two flags supply them. Otherwise they override it, as they do a file.
  const wanted = datasetsToSupply(link);
  const offered = wanted.length > 0 ? [...(flags.dataset ?? []), ...(flags.demos ? [flags.demos] : [])] : [];
  const overrides = wanted.length > 0 ? { ...flags, dataset: undefined, demos: undefined } : flags;
  const models = link.experiment.models.map((spec) => (flags.unpin ? withoutPin(spec) : spec));
  const given = applyFlags({ ...link.experiment, models }, overrides);

  const claim = [UNVERIFIED_NOTICE, ...senderSections(link).map(formatHeadline), senderNotes(link).join("\n")];
  prompter.tell(`${claim.join("\n\n")}\n`);
  await agree(link, given, flags, prompter);

  const paths: string[] = [];
  const supplied = await supply(wanted, offered, { folder: ".", network, paths });
  const rest = await resolveInputs(given, overrides, null, network);
  return { ...rest, sets: [...embeddedDatasets(link), ...supplied, ...rest.sets], paths: [...paths, ...rest.paths] };
}

async function agree(
  link: Link,
  given: Experiment,
  flags: ExperimentFlags & LinkFlags,
  { tell, ask }: Prompter,
): Promise<void> {
  const models = await allModels();
  const needs = listRequiredDownloads(link, given, models);
  tell(["Running it needs:", ...needs.map(lineOf), ""].join("\n"));

  // Of the link's hosts, those that the flags have left in and that the user has not typed.
  const typed = typedEndpoint(flags);
  const untyped = link.experiment.models.filter(({ endpoint }) => endpoint === undefined || endpoint !== typed);
  const used = new Set(needs.flatMap((need) => need.hosts));
  const foreign = listRequiredDownloads(link, { ...link.experiment, models: untyped }, models).filter((need) =>
    need.hosts.some((host) => used.has(host)),
  );
  if (flags.yes || foreign.length === 0) return;
  const hosts = [...used].join(", ");
  if (ask) {
    if (!isYes(await ask(`Contact ${hosts} and run it? [y/N] `)))
      throw new InputError("Nothing was downloaded or run.");
  } else if (foreign.some(({ builtIn }) => !builtIn)) {
    throw new InputError(`This link needs ${hosts}. Nothing was downloaded or run; add --yes to agree.`);
  }
}

function lineOf({ what, size, from }: RequiredDownload): string {
  return `  ${what} (${size}): ${from}`;
}

/** A set that none of them holds is left to the profile, which may have it from before. */
async function supply(
  wanted: readonly DatasetUse[],
  offered: readonly string[],
  how: Parameters<typeof openDataset>[2],
): Promise<OpenedDataset[]> {
  const supplied = new Map<DatasetUse, OpenedDataset>();
  for (const source of offered) {
    const refusals: unknown[] = [];
    for (const set of wanted) {
      try {
        supplied.set(
          set,
          await openMatchingDataset(set, (reference) => openDataset({ ...reference, source }, set.role, how)),
        );
      } catch (error) {
        if (!isInputError(error)) throw error;
        refusals.push(error);
      }
    }
    if (refusals.length === wanted.length) throw refusals[0];
  }
  return [...supplied.values()];
}
