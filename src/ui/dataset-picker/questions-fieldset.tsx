import type { VNode } from "preact";
import { CATALOGUE } from "../../datasets/sources/catalogue.ts";
import { sourceKind, datasetName } from "../../datasets/sources/parse-source.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { ChipList } from "../components/chip-list.tsx";
import { SettingInput } from "../new-run/setting-input.tsx";
import { examples, questions } from "../state/dataset-choice.ts";
import { draft } from "../state/draft.ts";
import { datasets } from "../state/library.ts";
import { DatasetPicker } from "./dataset-picker.tsx";

export function QuestionsFieldset(): VNode {
  const state = questions.state.value;
  const own = state.kind === "ready" ? state.summary.demos : null;
  return (
    <fieldset>
      <legend>Questions</legend>
      <DatasetPicker label="Questions from" choice={questions} />
      <DatasetPicker
        label="Examples from"
        choice={examples}
        none={own ? `The set's own (${own.split ?? ""})` : "Held out of the questions"}
      />
      <div class="fields">
        <SettingInput name="limit" />
        <SettingInput name="shots" />
      </div>
      <MoreDatasets />
    </fieldset>
  );
}

function MoreDatasets(): VNode {
  const more = draft.moreDatasets;
  const taken = [questions.spec ? datasetName(questions.spec) : "", ...more.value.map(({ name }) => name)];
  const offered = [
    ...CATALOGUE.map(({ name, title }) => ({ title, reference: { source: name, pin: null } })),
    ...datasets.value.flatMap(({ reference }) =>
      sourceKind(reference.source) === "catalogue" ? [] : { title: datasetName(reference), reference },
    ),
  ].filter(({ reference }) => !taken.includes(datasetName(reference)));
  return (
    <ChipList
      label="Add a set"
      names={taken.slice(1)}
      choices={Object.fromEntries(offered.map(({ title }, index) => [index, title]))}
      onAdd={(index) =>
        (more.value = [...more.value, ...parseExperiment({ datasets: [offered[Number(index)]?.reference] }).datasets])
      }
      onRemove={(index) => (more.value = more.value.toSpliced(index, 1))}
    />
  );
}
