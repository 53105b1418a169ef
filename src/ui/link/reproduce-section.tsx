import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Link } from "../../links/read-link.ts";
import { Alert } from "../components/alert.tsx";
import { ChoiceInput } from "../inputs.tsx";
import { timeOf } from "../library/labels.ts";
import { loaded, runs } from "../state/library.ts";
import { addressOf } from "../state/route.ts";
import { active, statusOf, stopRun } from "../state/running.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { Missing } from "./missing-files-prompt.tsx";
import { type Choices, offerFor, reproduce, supply, supplyFolder } from "./reproducing.ts";

export function Reproduce({ link }: { link: Link }): VNode | null {
  const choices = useSignal<Choices>(link.experiment.models.map(() => undefined));
  const [problem, attempt] = useAttempt();
  if (!loaded.value) return null;
  const { experiment, isReplication, models, needs, missing, folders, obstacle } = offerFor(link, choices.value);
  const isStarting = active.value?.id === null;

  return (
    <section aria-label="Reproduce">
      <h2>Check it yourself</h2>
      <p class="hint">
        Every question is asked again, with no cached answer, and compared with the sender's. Nothing below is fetched
        until you agree.
      </p>
      <ul class="required-downloads" aria-label="What it needs">
        {needs.map(({ what, size, from }, index) => (
          <li key={index}>
            <span>{what}</span>
            <span>{size}</span>
            <strong>{from}</strong>
          </li>
        ))}
      </ul>
      {missing.map((set) => (
        <Missing
          key={set.reference.pin}
          text={`${set.reference.source} is not in the link. Get it from the sender. It is checked by its questions, so it may be in another format.`}
          label={`Choose its ${set.role === "demos" ? "examples" : "questions"}…`}
          onFiles={(files) => supply(set, files)}
        />
      ))}
      {folders.map((name) => (
        <Missing
          key={name}
          isFolder
          text={`The model ${name} is a folder of the sender's. Get a copy of it.`}
          label="Choose its folder…"
          onFiles={(files) => supplyFolder(link, name, files)}
        />
      ))}
      {models.map(
        ({ name, reason }) =>
          reason && (
            <p key={name} class="notice">
              {reason}
            </p>
          ),
      )}
      {!obstacle && (
        <details open={isReplication}>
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
      )}
      <Alert message={obstacle ?? problem} />
      <div class="actions">
        <button
          class="primary"
          disabled={obstacle !== null || missing.length + folders.length > 0 || active.value !== null}
          onClick={() => attempt(reproduce(link, experiment))}
        >
          {isStarting ? "Starting…" : isReplication ? "Replicate" : "Reproduce"}
        </button>
        {isStarting && <button onClick={stopRun}>Cancel</button>}
        <span class="hint">{isStarting ? active.value?.progress?.text : active.value && "A run is under way."}</span>
      </div>
      <EarlierRuns link={link} />
    </section>
  );
}

function EarlierRuns({ link }: { link: Link }): VNode {
  const earlier = runs.value?.filter(({ environment }) => environment.reproduces === link.hash) ?? [];
  return (
    <>
      {earlier.map((run) => (
        <p key={run.id} class="hint">
          <a href={addressOf({ view: "run", id: run.id })}>Your run of {timeOf(run)}</a>: {statusOf(run)}.
        </p>
      ))}
    </>
  );
}
