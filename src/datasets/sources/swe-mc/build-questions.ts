import { at, groupBy, times } from "../../../core/lists.ts";
import type { Question } from "../../../core/question.ts";
import { readEdit, type Edit } from "./parse-patch.ts";
import { buildOptions, type Options } from "./build-options.ts";
import { REASONS, type Reason } from "./skip-reasons.ts";
import { isSourceAddress, REPOSITORIES, sourceAddress } from "./repositories.ts";

interface Instance {
  id: string;
  repo: string;
  commit: string;
  patch: string;
  statement: string;
}

export interface SourceFetcher {
  /** Resolves to null if the host has no such file. Any other failure rejects, and ends the build. */
  fetchSource: (url: string) => Promise<string | null>;
  /** Counts source files, starting at 0. */
  onProgress?: (done: number, total: number) => void;
}

/** An instance that passed every check that does not need its source file. */
interface Candidate {
  index: number;
  address: string;
  edit: Edit;
}

const FETCHES_AT_ONCE = 4;

/** Turns SWE-bench instances into questions with `chunks` options each. Both lists are in the instances' order. */
export async function buildSweMc(
  instances: readonly Instance[],
  chunks: number,
  { fetchSource, onProgress }: SourceFetcher,
): Promise<{ questions: Question[]; leftOut: { id: string; reason: string }[] }> {
  if (!Number.isInteger(chunks) || chunks < 2) throw new RangeError(`A question cannot have ${chunks} options.`);
  const outcomes = new Array<Options | Reason>(instances.length);
  const candidates: Candidate[] = [];
  for (const [index, instance] of instances.entries()) {
    const screened = checkInstance(instance);
    if (typeof screened === "string") outcomes[index] = screened;
    else candidates.push({ index, ...screened });
  }

  const files = [...groupBy(candidates, ({ address }) => address)];
  let done = 0;
  onProgress?.(done, files.length);
  await forEachConcurrently(files, async ([address, sharing], failed) => {
    const source = await fetchSource(address);
    if (failed()) return;
    for (const { index, edit } of sharing) {
      outcomes[index] = source === null ? REASONS.noFile : buildOptions(edit, source, chunks);
    }
    done++;
    onProgress?.(done, files.length);
  });

  const questions: Question[] = [];
  const leftOut: { id: string; reason: string }[] = [];
  for (const [index, { id, statement }] of instances.entries()) {
    const outcome = at(outcomes, index);
    if (typeof outcome === "string") leftOut.push({ id, reason: outcome });
    else questions.push({ id, stem: statement.replace(/\r\n?/g, "\n").trim(), ...outcome, subject: null });
  }
  return { questions, leftOut };
}

function checkInstance({ repo, commit, patch, statement }: Instance): Omit<Candidate, "index"> | Reason {
  if (!REPOSITORIES.has(repo)) return REASONS.licence;
  if (statement.trim() === "") return REASONS.noStatement;
  const edit = readEdit(patch);
  if (typeof edit === "string") return edit;
  const address = sourceAddress(repo, commit, edit.path);
  return isSourceAddress(address) ? { address, edit } : REASONS.badAddress;
}

/** Runs `work` with bounded concurrency, and starts no more after a failure. Running work can check `failed`. */
async function forEachConcurrently<T>(
  values: readonly T[],
  work: (value: T, failed: () => boolean) => Promise<void>,
): Promise<void> {
  let [next, failed] = [0, false];
  const lane = async (): Promise<void> => {
    try {
      while (!failed && next < values.length) await work(at(values, next++), () => failed);
    } catch (error) {
      failed = true;
      throw error;
    }
  };
  await Promise.all(times(FETCHES_AT_ONCE, lane));
}
