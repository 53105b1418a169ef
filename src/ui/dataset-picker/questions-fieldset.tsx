import type { VNode } from "preact";
import { at } from "../../core/lists.ts";
import { CATALOGUE } from "../../datasets/sources/catalogue.ts";
import { sourceKind, datasetName } from "../../datasets/sources/parse-source.ts";
import { ChipList } from "../components/chip-list.tsx";
import { datasetTitleAmong } from "../library/run-and-dataset-titles.ts";
import { SettingInput } from "../new-run/setting-input.tsx";
import { examples, isSameDataset, questions } from "../state/dataset-choice.ts";
import { type DatasetDraft, draft, updateDraft } from "../state/draft.ts";
import { datasets } from "../state/library.ts";
import { DatasetPicker } from "./dataset-picker.tsx";

export function QuestionsFieldset(): VNode {
  const own = questions.wanted.value?.demos ?? questions.summary?.demos;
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
  const { moreDatasets } = draft.value;
  const own = datasets.value.filter(({ reference }) => sourceKind(reference.source) !== "catalogue");
  const all = [
    ...CATALOGUE.map(({ name, title }) => ({ title, reference: { source: name, pin: null } })),
    ...own.map((summary) => ({ title: datasetTitleAmong(summary, own), reference: summary.reference })),
  ];
  const taken = [questions.wanted.value, ...moreDatasets];
  const offered = all.filter(({ reference }) => !taken.some((entry) => isSameDataset(reference, entry)));
  function nameOf(entry: DatasetDraft): string {
    const stored = own.find(({ reference }) => isSameDataset(reference, entry));
    return stored ? datasetTitleAmong(stored, own) : (entry.name ?? datasetName(entry));
  }
  return (
    <ChipList
      label="Add a set"
      names={moreDatasets.map(nameOf)}
      choices={Object.fromEntries(offered.map(({ title }, index) => [index, title]))}
      onAdd={(index) => updateDraft({ moreDatasets: [...moreDatasets, at(offered, Number(index)).reference] })}
      onRemove={(index) => updateDraft({ moreDatasets: moreDatasets.toSpliced(index, 1) })}
    />
  );
}
