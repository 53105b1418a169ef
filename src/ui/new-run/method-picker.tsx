import type { VNode } from "preact";
import type { MethodInfo } from "../../methods/method-info.ts";
import { METHOD_INFOS } from "../../methods/registry.ts";
import { CheckInput } from "../components/inputs.tsx";
import { draft, type MethodDraft } from "../state/draft.ts";
import { MethodSettings } from "./method-settings.tsx";

/** How many methods are listed before "More methods". */
const MAIN_METHOD_COUNT = 4;

export function MethodPicker(): VNode {
  const variants = draft.methods.value;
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
      <p class="hint">The first one ticked is the baseline.</p>
    </fieldset>
  );
}

function MethodChoice({ method }: { method: MethodInfo }): VNode {
  const all = draft.methods.value;
  const variants = all.filter(({ name }) => name === method.name);
  const rank = ({ name }: { name: string }): number => METHOD_INFOS.findIndex((known) => known.name === name);
  const set = (next: MethodDraft[]): void => void (draft.methods.value = next);

  function add(variant: MethodDraft): void {
    const later = all.findIndex((other) => rank(other) > rank(method));
    set(all.toSpliced(later < 0 ? all.length : later, 0, variant));
  }

  const [first] = variants;
  return (
    <div class="method" data-method={method.name}>
      <CheckInput
        label={method.title}
        value={first !== undefined}
        onChange={(chosen) =>
          chosen
            ? add({ name: method.name, reading: "direct" })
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
            <div class="variant" key={`${variants.length} ${index}`}>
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
          <button type="button" class="small" onClick={() => add({ ...first })}>
            Add a variant of {method.title}
          </button>
        </details>
      )}
    </div>
  );
}
