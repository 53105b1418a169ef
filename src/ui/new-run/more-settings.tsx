import type { VNode } from "preact";
import { LAYOUTS } from "../../readings/prompts/build-prompt.ts";
import { CheckInput, ChoiceInput, NumberInput, TextInput } from "../inputs.tsx";
import { changeSettings, draft } from "../state/draft.ts";

const REFERRING = new Map([
  [null, "Leave out if options move"],
  [true, "Leave out"],
  [false, "Keep"],
]);

export function MoreSettings(): VNode {
  const now = draft.settings.value;
  return (
    <details class="more">
      <summary>More settings</summary>
      <div class="fields">
        <TextInput
          label="Option counts (2, 10 or -1, +0)"
          empty="+0"
          value={now.options}
          onChange={(options) => changeSettings({ options })}
        />
        <NumberInput label="Repeats" value={now.repeats} onChange={(repeats) => changeSettings({ repeats })} />
        <NumberInput
          label="Questions per draw of examples"
          empty="all"
          value={now.questionsPerDraw}
          onChange={(questionsPerDraw) => changeSettings({ questionsPerDraw })}
        />
        <NumberInput label="Seed" value={now.seed} onChange={(seed) => changeSettings({ seed })} />
        <ChoiceInput
          label="Prompt layout"
          choices={LAYOUTS}
          value={now.layout}
          onChange={(layout) => changeSettings({ layout })}
        />
      </div>
      <TextInput
        label="Instruction"
        value={now.instruction}
        onChange={(instruction) => changeSettings({ instruction })}
      />
      <ChoiceInput
        label='Questions with an option like "none of the above"'
        choices={[...REFERRING.values()]}
        value={REFERRING.get(draft.skipReferring.value) ?? ""}
        onChange={(chosen) =>
          (draft.skipReferring.value = [...REFERRING].find(([, text]) => text === chosen)?.[0] ?? null)
        }
      />
      <CheckInput
        label="Prefer examples whose options are not numbers"
        value={now.nonNumeric}
        onChange={(nonNumeric) => changeSettings({ nonNumeric })}
      />
      <CheckInput
        label="Time each method alone, with no cached answers"
        value={now.timed}
        onChange={(timed) => changeSettings({ timed })}
      />
    </details>
  );
}
