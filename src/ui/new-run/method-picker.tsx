import type { VNode } from "preact";
import type { MethodInfo } from "../../methods/method-info.ts";
import { METHOD_INFOS, methodInfo } from "../../methods/registry.ts";
import { CheckInput, ChoiceInput } from "../components/inputs.tsx";
import { draft, type MethodDraft, updateDraft } from "../state/draft.ts";
import { MethodSettings } from "./method-settings.tsx";

/** How many methods are listed before "More methods". */
const MAIN_METHOD_COUNT = 4;

export function MethodPicker(): VNode {
  const variants = draft.value.methods;
  const choice = (method: MethodInfo): VNode => <MethodChoice key={method.name} method={method} />;
  const others = METHOD_INFOS.slice(MAIN_METHOD_COUNT);
  return (
    <fieldset>
      <legend>Methods</legend>
      {METHOD_INFOS.slice(0, MAIN_METHOD_COUNT).map(choice)}
      <details open={others.some((method) => variants.some(({ name }) => name === method.name)) || undefined}>
        <summary>More methods</summary>
        {others.filter(({ openEnded }) => !openEnded).map(choice)}
        <p class="hint">For open-ended sets, such as GSM8K:</p>
        {others.filter(({ openEnded }) => openEnded).map(choice)}
      </details>
      {variants.length > 1 && <BaselineInput variants={variants} />}
    </fieldset>
  );
}

/** The baseline is the first method, so choosing another moves it to the front. */
function BaselineInput({ variants }: { variants: MethodDraft[] }): VNode {
  const titles = variants.map((variant, index): [string, string] => {
    const { title, baselines: [brought] = [] } = methodInfo(variant.name);
    const namesakes = variants.filter(({ name }) => name === variant.name);
    const own = namesakes.length > 1 ? `${title}, variant ${namesakes.indexOf(variant) + 1}` : title;
    return [String(index), brought ? `${methodInfo(brought).title}, which comes with ${own}` : own];
  });
  const moveToFront = (index: number): void =>
    updateDraft({ methods: [...variants.slice(index, index + 1), ...variants.toSpliced(index, 1)] });
  return (
    <div class="fields baseline">
      <ChoiceInput
        label="Baseline, which the others are tested against"
        choices={new Map(titles)}
        value="0"
        onChange={(index) => moveToFront(Number(index))}
      />
    </div>
  );
}

function MethodChoice({ method }: { method: MethodInfo }): VNode {
  const all = draft.value.methods;
  const variants = all.filter(({ name }) => name === method.name);
  const set = (methods: MethodDraft[]): void => updateDraft({ methods });
  const [first] = variants;
  return (
    <div class="method" data-method={method.name}>
      <CheckInput
        label={method.title}
        value={first !== undefined}
        onChange={(chosen) =>
          chosen
            ? set([...all, { name: method.name, reading: "direct" }])
            : set(all.filter((variant) => !variants.includes(variant)))
        }
      />
      <span class="hint">{method.summary}</span>
      {first && (
        <details>
          <summary>
            {method.title} settings
            {variants.length > 1
              ? ` (${variants.length} variants)`
              : first.reading !== "direct" && ` (${first.reading})`}
          </summary>
          {variants.map((variant, index) => (
            <div class="variant" key={index}>
              <MethodSettings
                method={method}
                variant={variant}
                onChange={(changed) => set(all.with(all.indexOf(variant), changed))}
              />
              {variants.length > 1 && (
                <button type="button" class="small" onClick={() => set(all.filter((other) => other !== variant))}>
                  Remove this variant
                </button>
              )}
            </div>
          ))}
          <button
            type="button"
            class="small"
            onClick={() =>
              set(all.toSpliced(all.findLastIndex(({ name }) => name === method.name) + 1, 0, { ...first }))
            }
          >
            Add a variant of {method.title}
          </button>
        </details>
      )}
    </div>
  );
}
