import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import { at } from "../../core/lists.ts";
import { asMessages } from "../../core/messages-as-text.ts";
import { promptStyleOf } from "../../experiment/arms.ts";
import { instructionOf } from "../../experiment/dataset-plan.ts";
import { hasUsualInstruction } from "../../experiment/schema.ts";
import { buildPrompt, upToLabel } from "../../readings/prompts/build-prompt.ts";
import { classificationParts } from "../../readings/prompts/classification.ts";
import { Alert } from "../components/alert.tsx";
import { currentEstimate } from "../new-run/draft-estimate.ts";
import { questions } from "../state/dataset-choice.ts";
import { parsedDraft, parseFields, readSettings } from "../state/draft-experiment.ts";
import type { PromptDraft } from "../state/draft.ts";

/**
 * Follows each keystroke with the set's first question. Once the plan is worked out, it shows the run's real first
 * prompt instead, which needs the draw of examples and the model's chat template.
 */
export function PromptPreview({ prompt, index }: { prompt: PromptDraft; index: number }): VNode {
  const name = parsedDraft.value.experiment?.prompts?.[index]?.name;
  const real = currentEstimate.value?.models[0]?.firstPrompts.find((first) => first.name === name)?.text;
  const { text, problem } = real === undefined ? withoutExamples(prompt, index) : { text: real, problem: undefined };
  const box = useRef<HTMLPreElement>(null);
  // The question comes after the examples.
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  return (
    <div class="prompt-preview">
      <p class="hint">
        {real === undefined ? "Preview, so far without examples" : "Preview, as the model will see it"}
      </p>
      <Alert message={problem} />
      {text && (
        <pre ref={box} class="preview-box" tabIndex={0} role="group" aria-label="Preview">
          {text}
        </pre>
      )}
    </div>
  );
}

function withoutExamples(prompt: PromptDraft, index: number): { text?: string; problem?: string } {
  const { summary } = questions;
  const question = summary?.checkUp.first[0];
  try {
    // The earlier prompts only give this one its number in a message.
    const prompts = [...Array.from({ length: index }, () => ({})), prompt];
    const experiment = parseFields({ ...readSettings(["layout", "instruction"]), prompts });
    if (!question) return {};
    const own = questions.wanted.value?.instruction ?? (hasUsualInstruction(experiment) ? summary.instruction : null);
    const usual = instructionOf(own, question, experiment);
    const style = promptStyleOf(experiment, { prompt: at(experiment.prompts ?? [], index).name }, usual);
    const parts = { ...style, subject: question.subject, examples: [], question };
    const built = buildPrompt(question.classes ? classificationParts(parts, question.classes, () => []) : parts);
    return { text: asMessages(question.options.length > 0 ? upToLabel(built, style) : built) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
