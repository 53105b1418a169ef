import { InputError } from "../../core/errors.ts";
import { getOrMake } from "../../core/lists.ts";
import { withErrorPrefix } from "../../datasets/errors.ts";
import { engineFor } from "../../engines/engine.ts";
import { asDownload } from "../../exports/as-download.ts";
import { exportRun } from "../../exports/export-run.ts";
import type { ExportedFile, ExportFormat, ExportOptions } from "../../exports/formats.ts";
import type { TemplateLoader } from "../../exports/lm-eval.ts";
import { parseJsonObject, readJsonText } from "../../io/large-json.ts";
import { findLink, isSavedLink } from "../../links/encoding/url-hash.ts";
import { compareRuns, type RunComparison } from "../../results/compare/compare-runs.ts";
import type { StoredItem } from "../../results/run-aggregator.ts";
import { parseRunFile } from "../../results/run-file/parse.ts";
import type { RunFile } from "../../results/run-file/run-file.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { verifyRun } from "../../results/verify/verify-run.ts";
import type { ServiceContext } from "./context.ts";
import { verifiedRunFile } from "./verified-run-file.ts";

const PROBLEMS_KEPT = 10;

export async function exportAs(
  { store, engines, site }: ServiceContext,
  id: string,
  format: ExportFormat,
  options: ExportOptions,
): Promise<ExportedFile> {
  const run = await verifiedRunFile(store, id);
  const templateOf: TemplateLoader = async (model) => {
    const { render, problem } = await engineFor(engines, model).promptRenderer(model, run.environment, site);
    return problem === null ? render : null;
  };
  return asDownload(run, format, await exportRun(run, format, { ...options, templateOf }));
}

export async function compare({ store }: ServiceContext, [one, other]: [string, string]): Promise<RunComparison> {
  return compareRuns(await verifiedRunFile(store, one), await verifiedRunFile(store, other));
}

/**
 * Checks a run file as `winnow verify` does, and stores it with what was found. It replaces no stored run. If the file
 * holds a link, returns the link's hash.
 */
export function open({ store }: ServiceContext, file: File): Promise<RunRecord | string> {
  return withErrorPrefix(`Cannot open ${file.name}`, async () => {
    const text = await readJsonText(file);
    if (isSavedLink(text)) return findLink(text);
    if (typeof text === "string" && /^\s*[^\s{]/.test(text))
      throw new InputError("it is neither a run file nor a link.");
    const value = await parseJsonObject(text);
    const { questions, arms, ...rest } = parseRunFile(value);
    const { problems } = await verifyRun(value);
    const record: RunRecord = {
      ...rest,
      id: crypto.randomUUID(),
      arms: arms.map((arm) => ({ ...arm, items: undefined, fitting: undefined, uncounted: undefined })),
      opened: {
        file: file.name,
        problems: problems.slice(0, PROBLEMS_KEPT).map((problem) => problem.slice(0, 300)),
        count: problems.length,
      },
    };
    await store.createRun(record, questions, itemsOf(arms, record.progress.cohorts));
    return record;
  });
}

/** A question has one position in all the arms of its dataset. */
function itemsOf(arms: RunFile["arms"], cohorts: number): StoredItem[] {
  const positions = new Map<string, Map<string, number>>();
  return arms.flatMap(({ dataset, items, fitting = [], uncounted = [] }, arm) => {
    const known = getOrMake(positions, dataset, () => new Map<string, number>());
    const positionOf = (id: string): number => getOrMake(known, id, () => known.size);
    return [
      ...fitting.map((item, index) => ({ arm, position: index - fitting.length, item, cohort: 0 })),
      ...items.map((item) => ({ arm, position: positionOf(item.id), item, cohort: cohorts - 1 })),
      ...uncounted.map((item) => ({ arm, position: positionOf(item.id), item, cohort: cohorts })),
    ];
  });
}
