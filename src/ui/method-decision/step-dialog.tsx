import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../core/format-text.ts";
import type { GenerateStep } from "../../core/item.ts";
import { at } from "../../core/lists.ts";
import { labelAt } from "../../readings/prompts/labels.ts";
import { percent } from "../../results/report/format-numbers.ts";
import type { Prompts } from "../../worker/service/explorer.ts";
import { Alert } from "../components/alert.tsx";
import { ModalDialog } from "../components/modal-dialog.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { leaderOf, sharesOf, type StepGroup, type Options } from "./figure-data.ts";
import { ProbabilityBars } from "./probability-bars.tsx";

interface StepDialogProps {
  title: string;
  showing: StepGroup;
  options: Options;
  /** The prompt's label style. */
  labels: string | undefined;
  /** Loads the prompts of all the item's steps. */
  prompts: () => Promise<Prompts>;
  onClose: () => void;
}

/** One showing in full: the prompt, the model's text and the probabilities. */
export function StepDialog({ title, showing, options, labels, prompts, onClose }: StepDialogProps): VNode {
  const { value, problem } = useAsync(prompts, [showing.steps]);
  const { steps, written, read, masked } = showing;
  const promptAt = (position: number): string | null | undefined => value?.texts[steps[position] ?? -1];
  const leader = leaderOf(showing);
  const last = read && promptAt(written.length);

  return (
    <ModalDialog title={title} className="step-dialog" onClose={onClose}>
      <Alert message={problem} />
      {!value && !problem && <p class="hint">Rebuilding the prompt…</p>}
      {value?.problem && (
        <p class="hint" role="note">
          These are the bare messages, not the exact text: the model's chat template could not be had. {value.problem}
        </p>
      )}
      {value && steps.every((step) => value.texts[step] === null) && (
        <p class="hint">This step's prompt was not recorded, and cannot be rebuilt.</p>
      )}
      {written.map((step, position) => {
        const prompt = promptAt(position);
        return (
          <div key={position}>
            {prompt && prompt !== promptAt(position - 1) && (
              <PromptText title={position === 0 ? "Prompt" : "Next prompt"} text={prompt} />
            )}
            <GeneratedText step={step} labels={labels} number={written.length > 1 && read ? position + 1 : null} />
          </div>
        );
      })}
      {last && <PromptText title={written.length > 0 ? "Prompt for the answer" : "Prompt"} text={last} />}
      {read && (
        <>
          <h3>Probabilities, under this prompt's letters</h3>
          <ProbabilityBars
            shares={sharesOf(showing)}
            options={options}
            chosen={leader}
            excluded={masked}
            asShown={{ labels }}
          />
          {read.labelMass !== null && (
            <p class="hint">These letters had {percent(read.labelMass)} of the model's next-token probability.</p>
          )}
          {read.ceiling !== undefined && (
            <p class="hint">A letter that the server did not list has {percent(read.ceiling)} at most.</p>
          )}
        </>
      )}
    </ModalDialog>
  );
}

function PromptText({ title, text }: { title: string; text: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  // Scroll to the question, which comes after the examples.
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  return (
    <>
      <h3>{title}</h3>
      <pre ref={box} tabIndex={0} role="group" aria-label={title}>
        {text}
      </pre>
    </>
  );
}

/** `number` identifies the chain, if several were sampled. */
function GeneratedText({
  step,
  number,
  labels,
}: {
  step: GenerateStep;
  number: number | null;
  labels?: string;
}): VNode {
  const { text, tokens, ended, probabilities, shown, missing } = step;
  const shares = probabilities?.map((share, position) =>
    missing?.includes(at(shown, position)) ? "missing" : percent(share),
  );
  return (
    <>
      <h3>
        {number === null ? "The model wrote" : `Chain ${number}`}{" "}
        <span>
          {counted(tokens, "token")}
          {ended === "max-tokens" && ", cut short"}
        </span>
      </h3>
      <p class="generated-text">{text.trim() || "(Nothing.)"}</p>
      {number !== null && shares && (
        <p class="hint">
          Then:{" "}
          {shares.map((share, position) => `${labelAt({ labels }, position, shares.length)} ${share}`).join(" · ")}
        </p>
      )}
    </>
  );
}
