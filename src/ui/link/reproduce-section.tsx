import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import { isGgufName } from "../../engines/gguf-name.ts";
import { listSources } from "../../experiment/method-sources.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { supplyClasses } from "../../links/listed-classes.ts";
import type { Link } from "../../links/read-link.ts";
import type { RequiredDownload } from "../../links/required-downloads.ts";
import { Alert } from "../components/alert.tsx";
import { bind, CheckInput, ChoiceInput } from "../components/inputs.tsx";
import { useAction } from "../hooks/use-action.ts";
import { formatStartTime } from "../library/run-and-dataset-titles.ts";
import { libraryLoaded, runs, service } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";
import { activeRun, describeStatus, stopRun } from "../state/run-actions.ts";
import { MethodSources } from "./method-sources.tsx";
import { MissingFilesPrompt } from "./missing-files-prompt.tsx";
import { type ModelSelections, planReproduction, reproduce, supplyDataset, supplyFolder } from "./reproduce-link.ts";

export function ReproduceSection({ link: sent }: { link: Link }): VNode | null {
  const withClasses = useSignal(sent);
  const link = withClasses.value;
  const choices = useSignal<ModelSelections>(link.experiment.models.map(() => undefined));
  const sources = listSources(link.experiment);
  const mayRunCode = useSignal(sources.size === 0);
  if (!libraryLoaded.value) return null;
  const {
    experiment,
    isReplication,
    models,
    requiredDownloads,
    needingClasses,
    missingDatasets,
    missingFolders,
    obstacle,
  } = planReproduction(link, choices.value);
  const hasClasses = needingClasses.every(({ reference }) => reference.classes);

  return (
    <section aria-label="Reproduce">
      <h2>Check it yourself</h2>
      <p class="hint">
        Every question is asked again, with no cached answer, and compared with the sender's. Nothing below is fetched
        until you agree.
      </p>
      <RequiredDownloads downloads={requiredDownloads} />
      {needingClasses.map((set) => (
        <MissingFilesPrompt
          key={link.sets.indexOf(set)}
          text={
            set.reference.classes
              ? `You have given a list of ${set.reference.classes.length} classes for ${set.reference.source}.`
              : `The sender's list of classes for ${set.reference.source} is not in the link. Get it from the sender, as a file.`
          }
          label="Choose its classes…"
          onFiles={async (files) => {
            const classes = await service.datasets.readClasses(at(files, 0));
            withClasses.value = await supplyClasses(withClasses.value, link.sets.indexOf(set), classes);
          }}
        />
      ))}
      {hasClasses &&
        missingDatasets.map((set) => (
          <MissingFilesPrompt
            key={set.reference.pin}
            text={`${set.reference.source} is not in the link. Get it from the sender. It is checked by its questions, so it may be in another format.`}
            label={`Choose its ${set.role === "demos" ? "examples" : "questions"}…`}
            onFiles={(files) => supplyDataset(set, files)}
          />
        ))}
      {missingFolders.map((name) => (
        <MissingFilesPrompt
          key={name}
          isFolder={!isGgufName(name)}
          text={`The model ${name} is a ${isGgufName(name) ? "file" : "folder"} of the sender's. Get a copy of it.`}
          label={`Choose its ${isGgufName(name) ? "file" : "folder"}…`}
          onFiles={(files) => supplyFolder(link, name, files)}
        />
      ))}
      {models.map(({ reason }) => reason && <p class="notice">{reason}</p>)}
      <details open={isReplication || obstacle !== null}>
        <summary>Run it on another model, as a replication</summary>
        <div class="replacement-models">
          {models.map(({ name, chosen, choices: offered }, index) => (
            <ChoiceInput
              key={name}
              label={`In place of ${name}`}
              value={chosen}
              choices={offered}
              onChange={(choice) => (choices.value = choices.value.with(index, choice))}
            />
          ))}
        </div>
      </details>
      {sources.size > 0 && (
        <>
          <MethodSources sources={sources} />
          <CheckInput label="I agree to run this code" {...bind(mayRunCode)} />
        </>
      )}
      <StartReproduction
        link={link}
        experiment={experiment}
        title={isReplication ? "Replicate" : "Reproduce"}
        obstacle={obstacle}
        isReady={mayRunCode.value && hasClasses && missingDatasets.length + missingFolders.length === 0}
      />
    </section>
  );
}

export function RequiredDownloads({ downloads }: { downloads: readonly RequiredDownload[] }): VNode {
  return (
    <ul class="required-downloads" aria-label="What it needs">
      {downloads.map(({ what, size, from }, index) => (
        <li key={index}>
          <span>{leftToRight(what)}</span>
          <span>{size}</span>
          <strong>{from}</strong>
        </li>
      ))}
    </ul>
  );
}

interface StartProps {
  link: Link;
  experiment: Experiment;
  title: string;
  obstacle: string | null;
  isReady: boolean;
}

/** The button that starts a run from a link, and the earlier runs from it. */
export function StartReproduction({ link, experiment, title, obstacle, isReady }: StartProps): VNode {
  const [problem, runAction] = useAction();
  const isStarting = activeRun.value?.id === null;
  const earlierRuns = runs.value?.filter(({ environment }) => environment.reproduces === link.hash) ?? [];
  return (
    <>
      <Alert message={obstacle ?? problem} />
      <div class="actions">
        <button
          class="primary"
          disabled={obstacle !== null || !isReady || activeRun.value !== null}
          onClick={() => runAction(reproduce(link, experiment))}
        >
          {isStarting ? "Starting…" : title}
        </button>
        {isStarting && <button onClick={stopRun}>Cancel</button>}
        <span class="hint">
          {isStarting ? activeRun.value?.progress?.text : activeRun.value && "A run is under way."}
        </span>
      </div>
      {earlierRuns.map((run) => (
        <p key={run.id} class="hint">
          <a href={routeToHash({ view: "run", id: run.id })}>Your run of {formatStartTime(run)}</a>:{" "}
          {describeStatus(run)}.
        </p>
      ))}
    </>
  );
}
