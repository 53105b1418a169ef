// A run as lm-evaluation-harness would have written it: a folder for each model, and a task for each arm.
import { AS_GIVEN, valueOn } from "../core/grid-axes.ts";
import { at, mean, sum, uniqueNames } from "../core/lists.ts";
import { asMessages } from "../core/messages-as-text.ts";
import type { Prompt } from "../core/model.ts";
import { changesOptionCount, promptStyleOf } from "../experiment/arms.ts";
import { harnessPrompts } from "../experiment/harness-prompt.ts";
import type { Experiment, ModelSpec } from "../experiment/schema.ts";
import { stopsEarly } from "../experiment/settings.ts";
import { sha256 } from "../io/hash.ts";
import type { MethodLookup } from "../methods/method.ts";
import { answerBrackets } from "../readings/prompts/build-prompt.ts";
import { labelSeries } from "../readings/prompts/labels.ts";
import { type RunFile, samplePositions } from "../results/run-file/run-file.ts";
import { stepPrompts } from "../results/step-prompts.ts";
import type { ExportedFile } from "./formats.ts";
import { metricName, type Sample, createSample, type ScoreKind, scoreKind } from "./lm-eval-samples.ts";

type Render = (prompt: Prompt) => string;
/** Loads a model's chat template. Null if it is unavailable. */
export type TemplateLoader = (model: ModelSpec) => Promise<Render | null>;

interface Task {
  name: string;
  arm: RunFile["arms"][number];
  scores: ScoreKind;
  /** Whether the prompts were recorded by the run, rebuilt with the model's template, or rebuilt as bare messages. */
  prompts: "recorded" | "template" | "messages";
  samples: Sample[];
  hash: string;
}

const MAX_NAME_LENGTH = 60;

export async function lmEvalFiles(
  run: RunFile,
  lookUp: MethodLookup,
  templateOf?: TemplateLoader,
): Promise<ExportedFile[]> {
  const date = new Date(run.startedAt).toISOString().replaceAll(":", "-").slice(0, -1);
  const models = [...new Set(run.arms.map(({ model }) => model))];
  const folders = uniqueIgnoringCase(models.map((model) => fileSafe(model.replaceAll("/", "__"))));
  const files: ExportedFile[] = [];
  for (const [index, name] of models.entries()) {
    const model = run.experiment.models.find((listed) => listed.name === name) ?? { name, pin: null };
    const folder = at(folders, index);
    const tasks = await createTasks(run, model, lookUp, templateOf);
    const results = JSON.stringify(resultsJson(run, model, folder, tasks), null, 2);
    const content = new Blob([results, "\n"], { type: "application/json" });
    files.push({ path: `${folder}/results_${date}.json`, content });
    for (const { name, samples } of tasks)
      files.push({
        path: `${folder}/samples_${name}_${date}.jsonl`,
        content: new Blob(samples.map(({ line }) => line)),
      });
  }
  return files;
}

export function hasPrompts(arms: RunFile["arms"]): boolean {
  return arms.some(({ items }) => items.some(({ steps }) => steps[0]?.prompt !== undefined));
}

/** Says which tasks cannot stand beside the harness's published figures. Null if all have its MMLU prompt. */
export function otherPromptNote({ arms, experiment }: RunFile): string | null {
  const others = arms.filter((arm) => !hasHarnessPrompt(arm, experiment));
  if (others.length === 0) return null;
  const which = others.length === arms.length ? "This run was" : "The tasks whose harness_prompt is false were";
  return (
    `${which} not asked as lm-evaluation-harness asks MMLU, so the figures do not compare with those published with it. ` +
    "For that, run the standard method with the prompt lm-eval-mmlu."
  );
}

function hasHarnessPrompt({ prompt = "", dataset, method, reading }: Task["arm"], experiment: Experiment): boolean {
  const movesOptions =
    changesOptionCount(experiment) || experiment.datasets.some(({ name, shuffle }) => name === dataset && shuffle);
  return method === "standard" && reading === "direct" && !movesOptions && harnessPrompts(experiment).includes(prompt);
}

async function createTasks(
  run: RunFile,
  model: ModelSpec,
  lookUp: MethodLookup,
  templateOf?: TemplateLoader,
): Promise<Task[]> {
  const arms = run.arms.filter((arm) => arm.model === model.name);
  const names = uniqueIgnoringCase(arms.map((arm) => taskName(arm, run.experiment)));
  const recorded = hasPrompts(arms);
  const template = recorded ? null : await templateOf?.(model);
  const prompts = recorded ? "recorded" : template ? "template" : "messages";
  const docIds = samplePositions(run);

  const tasks: Task[] = [];
  for (const [index, arm] of arms.entries()) {
    const scores = scoreKind(arm);
    const style = promptStyleOf(run.experiment, arm);
    // A label follows a space, unless the prompt ends with its bracket.
    const space = answerBrackets(style)[0] === "" ? " " : "";
    const samples: Sample[] = [];
    for (const item of arm.items) {
      const question = at(run.questions, item.question);
      const [prompt] = recorded
        ? [item.steps[0]?.prompt]
        : await stepPrompts(run, run.arms.indexOf(arm), question, item, template ?? asMessages, lookUp);
      const labels = labelSeries(style.labels, question.options.length).map((label) => space + label);
      const entry = { docId: at(docIds, item.question), item, question, prompt: prompt ?? "", labels };
      samples.push(await createSample(entry, scores, metricName(arm, scores)));
    }
    const hash = await sha256(samples.map(({ hashes }) => hashes).join(""));
    tasks.push({ name: at(names, index), arm, scores, prompts, samples, hash });
  }
  return tasks;
}

function resultsJson(run: RunFile, model: ModelSpec, folder: string, tasks: readonly Task[]): object {
  const { experiment, environment, id, status, warnings } = run;
  const byTask = (value: (task: Task) => unknown): object =>
    Object.fromEntries(tasks.map((task) => [task.name, value(task)]));
  return {
    results: byTask((task) => ({
      name: task.name,
      alias: task.name,
      sample_len: task.samples.length,
      ...metricValues(task, !stopsEarly(experiment)),
    })),
    group_subtasks: byTask(() => []),
    configs: byTask((task) => taskConfig(task, experiment)),
    versions: byTask(() => run.version),
    "n-shot": byTask(({ arm }) => arm.shots),
    higher_is_better: byTask((task) => Object.fromEntries(metricNames(task).map((metric) => [metric, true]))),
    "n-samples": byTask(({ arm }) => ({ original: arm.size, effective: arm.items.length })),
    config: {
      model: "winnow",
      model_args: { pretrained: model.name },
      model_revision: model.pin,
      limit: experiment.limit,
      random_seed: experiment.seed,
      fewshot_seed: experiment.seed,
    },
    date: Date.parse(run.startedAt) / 1000,
    task_hashes: byTask(({ hash }) => hash),
    model_source: "winnow",
    model_name: model.name,
    model_name_sanitized: folder,
    system_instruction: null,
    fewshot_as_multiturn: null,
    chat_template: null,
    total_evaluation_time_seconds: String(run.cost.seconds),
    // These files get published, and the link that a run reproduces may hold private questions.
    winnow: {
      id,
      status,
      note: otherPromptNote(run),
      warnings,
      experiment,
      environment: { ...environment, reproduces: undefined },
    },
  };
}

function taskConfig(task: Task, experiment: Experiment): object {
  const { name, arm, scores, prompts } = task;
  const dataset = experiment.datasets.find((listed) => listed.name === arm.dataset);
  const isWritten = arm.items.some(({ goldText, answerText }) => (goldText ?? answerText) !== undefined);
  const { method, label, settings, reading, options, repeat, fitted } = arm;
  const wording = { prompt: valueOn(arm, "prompt"), harness_prompt: hasHarnessPrompt(arm, experiment) };
  return {
    task: name,
    dataset_path: dataset?.source,
    dataset_name: dataset?.config ?? null,
    test_split: dataset?.split ?? null,
    doc_to_text: "question",
    doc_to_target: "answer",
    ...(!isWritten && { doc_to_choice: "choices" }),
    output_type: isWritten ? "generate_until" : "multiple_choice",
    num_fewshot: arm.shots,
    metric_list: metricNames(task).map((metric) => ({ metric, aggregation: "mean", higher_is_better: true })),
    metadata: { winnow: { method, label, settings, reading, options, repeat, fitted, scores, prompts, ...wording } },
  };
}

/** An arm with no accuracy has no metrics, rather than a zero. */
function metricNames({ arm, samples }: Task): string[] {
  return arm.accuracy === null ? [] : [...new Set(samples.flatMap(({ metrics }) => Object.keys(metrics)))];
}

/** Each metric's mean and its standard error, computed as the harness does. That error holds only for a fixed size. */
function metricValues(task: Task, hasFixedSize: boolean): object {
  const figures = metricNames(task).flatMap((metric) => {
    const values = task.samples.flatMap(({ metrics }) => metrics[metric] ?? []);
    const [share, count] = [mean(values), values.length];
    const variance = sum(values.map((value) => (value - share) ** 2)) / (count - 1);
    return [
      [`${metric},none`, share],
      [`${metric}_stderr,none`, hasFixedSize && count > 1 ? Math.sqrt(variance / count) : "N/A"],
    ] as const;
  });
  return Object.fromEntries(figures);
}

/** The dataset and the method, and whatever else varies in the run. */
function taskName(
  { dataset, label, prompt = "", shots, options, repeat }: Task["arm"],
  experiment: Experiment,
): string {
  const count = String(options).replace("+", "plus").replace("-", "minus");
  const parts = [
    dataset,
    label,
    (experiment.prompts?.length ?? 0) > 1 && prompt,
    experiment.shots.length > 1 && `${shots}shot`,
    options !== AS_GIVEN && `${count}options`,
    experiment.repeats > 1 && `repeat${repeat}`,
  ];
  return parts
    .filter((part) => part !== false)
    .map((part) => fileSafe(part.toLowerCase().replaceAll("-", "_")))
    .join("_");
}

/** Names come from users' files, and become paths. */
function fileSafe(name: string): string {
  const plain = name.normalize("NFKD").replaceAll(/\p{M}/gu, "");
  const trimmed = plain.replaceAll(/[^\w.-]+/g, "_").slice(0, MAX_NAME_LENGTH);
  return trimmed.replaceAll(/^[_.-]+|[_.-]+$/g, "") || "unnamed";
}

/** Makes names unique even on a case-insensitive file system. */
function uniqueIgnoringCase(names: readonly string[]): string[] {
  return uniqueNames(names.map((name) => name.toLowerCase())).map(
    (unique, index) => at(names, index) + unique.slice(at(names, index).length),
  );
}
