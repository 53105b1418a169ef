import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Decision } from "../method-decision/decision-view.tsx";
import { type Trial, TRIED_METHODS } from "./single-question-state.ts";

const ALONE: Record<string, string> = { pride: " With one question to learn from, it answers as Cyclic does." };

export function TrialResult({ trial: { question, model, record, items } }: { trial: Trial }): VNode {
  const section = useRef<HTMLElement>(null);
  const begun = items.length > 0;
  useEffect(() => {
    if (begun) section.current?.previousElementSibling?.scrollIntoView();
  }, [begun]);

  return (
    <section ref={section} class="single-question-result" aria-label="What each method did">
      <h2 dir="auto">{question.stem}</h2>
      <p class="hint">
        {model}, with no examples{record?.status === "stopped" && ". Stopped before the end"}. One question shows how a
        method works, not whether it helps.
      </p>
      {TRIED_METHODS.map(({ name, title, summary }, index) => {
        const item = items[index];
        if (!item) return null;
        const texts = item.steps.map(({ prompt }) => prompt ?? null);
        return (
          <Decision
            key={name}
            {...{ question, item }}
            arm={{ method: name, label: title }}
            about={summary + (ALONE[name] ?? "")}
            prompts={() => Promise.resolve({ texts, problem: null })}
          />
        );
      })}
    </section>
  );
}
