import { at } from "../../core/lists.ts";
import type { Prompt } from "../../core/model.ts";
import type { PromptParts } from "./build-prompt.ts";

/** lm-evaluation-harness's prompt, whatever the layout: plain text, with no instruction and no options. */
export function clozePrompt({ examples, question }: PromptParts): Prompt {
  const solved = examples.map(
    ({ stem, options, gold }) => formatQuestion(stem) + asContinuation(at(options, gold ?? -1)),
  );
  return { kind: "plain", text: [...solved, formatQuestion(question.stem)].join("\n\n") };
}

export function asContinuation(option: string): string {
  return ` ${option}`;
}

function formatQuestion(stem: string): string {
  return `Question: ${stem}\nAnswer:`;
}
