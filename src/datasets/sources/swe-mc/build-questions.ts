import { at, getOrMake, times } from "../../../core/lists.ts";
import type { Question } from "../../../core/question.ts";
import { buildOptions, type Options } from "./build-options.ts";
import { readEdit, type Edit } from "./parse-patch.ts";
import { isSourceAddress, REPOSITORIES, sourceAddress } from "./repositories.ts";
import { REASONS, type Reason } from "./skip-reasons.ts";

interface Instance {
  id: string;
  repo: string;
  commit: string;
  patch: string;
  statement: string;
}

interface SourceFetcher {
  /** Resolves to null if the host has no such file. Any other failure rejects, and ends the build. */
  fetchSource: (url: string) => Promise<string | null>;
  /** Counts source files, starting at 0. */
  onProgress?: (done: number, total: number) => void;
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
  const editsByAddress = new Map<string, { index: number; edit: Edit }[]>();
  for (const [index, instance] of instances.entries()) {
    const checked = checkInstance(instance);
    if (typeof checked === "string") outcomes[index] = checked;
    else getOrMake(editsByAddress, checked.address, () => []).push({ index, edit: checked.edit });
  }

  const queue = editsByAddress.entries();
  let [done, hasEnded] = [0, false];
  const takeFromQueue = async (): Promise<void> => {
    for (const [address, edits] of queue) {
      const source = await fetchSource(address);
      // Another fetch may have failed meanwhile.
      if (hasEnded) return;
      for (const { index, edit } of edits)
        outcomes[index] = source === null ? REASONS.noFile : buildOptions(edit, source, chunks);
      done++;
      onProgress?.(done, editsByAddress.size);
    }
  };
  onProgress?.(0, editsByAddress.size);
  await Promise.all(times(FETCHES_AT_ONCE, takeFromQueue)).finally(() => (hasEnded = true));

  const questions: Question[] = [];
  const leftOut: { id: string; reason: string }[] = [];
  for (const [index, { id, statement }] of instances.entries()) {
    const outcome = at(outcomes, index);
    if (typeof outcome === "string") leftOut.push({ id, reason: outcome });
    else questions.push({ id, stem: statement.replace(/\r\n?/g, "\n").trim(), ...outcome, subject: null });
  }
  return { questions, leftOut };
}

/** Makes every check that does not need the source file. */
function checkInstance({ repo, commit, patch, statement }: Instance): { address: string; edit: Edit } | Reason {
  if (!REPOSITORIES.has(repo)) return REASONS.licence;
  if (statement.trim() === "") return REASONS.noStatement;
  const edit = readEdit(patch);
  if (typeof edit === "string") return edit;
  const address = sourceAddress(repo, commit, edit.path);
  return isSourceAddress(address) ? { address, edit } : REASONS.badAddress;
}
