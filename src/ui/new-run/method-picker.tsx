import type { VNode } from "preact";
import type { MethodInfo } from "../../methods/method-info.ts";
import { METHOD_INFOS } from "../../methods/registry.ts";
import { CheckInput } from "../inputs.tsx";
import { draft, type MethodDraft } from "../state/draft.ts";
import { MethodSettings } from "./method-settings.tsx";

/** How many methods are listed before "More methods". */
const MAIN = 4;

export function MethodPicker(): VNode {
  const uses = draft.methods.value;
  const choice = (method: MethodInfo): VNode => <MethodChoice key={method.name} method={method} />;
  const others = METHOD_INFOS.slice(MAIN);
  return (
    <fieldset>
      <legend>Methods</legend>
      {METHOD_INFOS.slice(0, MAIN).map(choice)}
      <details open={others.some((method) => uses.some(({ name }) => name === method.name)) || undefined}>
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
  const uses = all.filter(({ name }) => name === method.name);
  const rank = ({ name }: { name: string }): number => METHOD_INFOS.findIndex((known) => known.name === name);
  const set = (next: MethodDraft[]): void => void (draft.methods.value = next);

  function add(use: MethodDraft): void {
    const later = all.findIndex((other) => rank(other) > rank(method));
    set(all.toSpliced(later < 0 ? all.length : later, 0, use));
  }

  const [first] = uses;
  return (
    <div class="method" data-method={method.name}>
      <CheckInput
        label={method.title}
        value={first !== undefined}
        onChange={(chosen) =>
          chosen ? add({ name: method.name, reading: "direct" }) : set(all.filter((use) => !uses.includes(use)))
        }
      />
      <span class="hint">{method.summary}</span>
      {first && (
        <details>
          <summary>
            {method.title} settings
            {uses.length > 1 ? ` (${uses.length} variants)` : first.reading !== "direct" && ` (${first.reading})`}
          </summary>
          {uses.map((use, index) => (
            <div class="variant" key={`${uses.length} ${index}`}>
              <MethodSettings
                method={method}
                use={use}
                onChange={(changed) => set(all.with(all.indexOf(use), changed))}
              />
              {uses.length > 1 && (
                <button type="button" class="small" onClick={() => set(all.filter((other) => other !== use))}>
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
