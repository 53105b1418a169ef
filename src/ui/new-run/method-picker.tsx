import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import type { MethodInfo } from "../../methods/method-info.ts";
import { METHOD_INFOS, methodInfo } from "../../methods/registry.ts";
import { CheckInput, ChoiceInput } from "../components/inputs.tsx";
import { changeSettings, draft, type MethodDraft, updateDraft } from "../state/draft.ts";
import { routeToHash } from "../state/route.ts";
import { MethodSettings } from "./method-settings.tsx";

/** How many methods are listed before "More methods". */
const MAIN_METHOD_COUNT = 4;

export function MethodPicker(): VNode {
  const variants = draft.value.methods;
  const choice = (method: MethodInfo): VNode => <MethodChoice key={method.name} method={method} />;
  const others = METHOD_INFOS.slice(MAIN_METHOD_COUNT);
  const files = [...(draft.value.untickedMethods ?? []), ...variants].filter(({ source }) => source !== undefined);
  // By name, so that ticking one does not move it.
  const own = [...new Map(files.map((file) => [file.name, file])).values()].sort((a, b) =>
    a.name.localeCompare(b.name),
  );
  return (
    <fieldset>
      <legend>Methods</legend>
      {METHOD_INFOS.slice(0, MAIN_METHOD_COUNT).map(choice)}
      {own.map((file) => (
        <MethodChoice key={file.name} method={methodInfo(file)} file={file} />
      ))}
      <details open={others.some((method) => variants.some(({ name }) => name === method.name)) || undefined}>
        <summary>More methods</summary>
        {others.filter(({ openEnded }) => !openEnded).map(choice)}
        <p class="hint">For open-ended sets, such as GSM8K:</p>
        {others.filter(({ openEnded }) => openEnded).map(choice)}
      </details>
      <p class="hint">
        <a href={routeToHash({ view: "write" })}>Write your own method</a>
      </p>
      {variants.length > 1 && <BaselineInput variants={variants} />}
    </fieldset>
  );
}

const SAME_READING = "same-reading";

/** The baseline is the first method, so choosing another moves it to the front. */
function BaselineInput({ variants }: { variants: MethodDraft[] }): VNode {
  const titles = variants.map((variant, index): [string, string] => {
    const { title, baselines: [brought] = [] } = methodInfo(variant);
    const namesakes = variants.filter(({ name }) => name === variant.name);
    const own = namesakes.length > 1 ? `${title}, variant ${namesakes.indexOf(variant) + 1}` : title;
    return [String(index), brought ? `${methodInfo(brought).title}, which comes with ${own}` : own];
  });
  const isByReading = draft.value.settings.baseline === SAME_READING;
  if (isByReading || new Set(variants.map(({ reading }) => reading)).size > 1)
    titles.push([SAME_READING, "The first method with the same reading"]);
  function choose(value: string): void {
    changeSettings({ baseline: value === SAME_READING ? value : undefined });
    const index = Number(value);
    if (index > 0) updateDraft({ methods: [...variants.slice(index, index + 1), ...variants.toSpliced(index, 1)] });
  }
  return (
    <div class="fields baseline">
      <ChoiceInput
        label="Baseline, which the others are tested against"
        choices={new Map(titles)}
        value={isByReading ? SAME_READING : "0"}
        onChange={choose}
      />
    </div>
  );
}

/** `file` is set for a method of the user's own. */
function MethodChoice({ method, file }: { method: MethodInfo; file?: MethodDraft }): VNode {
  const all = draft.value.methods;
  const variants = all.filter(({ name }) => name === method.name);
  const set = (methods: MethodDraft[]): void => updateDraft({ methods });
  const [first] = variants;
  function untick(): void {
    const others = draft.value.untickedMethods?.filter(({ name }) => name !== method.name) ?? [];
    updateDraft({
      methods: all.filter((variant) => !variants.includes(variant)),
      ...(file && { untickedMethods: [...others, file] }),
    });
  }
  return (
    <div class="method" data-method={method.name}>
      <CheckInput
        label={method.title}
        value={first !== undefined}
        onChange={(chosen) => (chosen ? set([...all, file ?? { name: method.name, reading: "direct" }]) : untick())}
      />
      <span class="hint">
        {leftToRight(method.summary)}{" "}
        {file && <a href={`${routeToHash({ view: "write" })}?edit=${file.name}`}>Edit {file.name}</a>}
      </span>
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
