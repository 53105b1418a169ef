// Which files hold a model's weights, and their hashes.
import { z } from "zod";
import { InputError } from "../../../core/errors.ts";
import { sum } from "../../../core/lists.ts";
import type { HashOptions, ModelFolder } from "../../files/model-folder.ts";
import type { FileDigest } from "../../files/model-store.ts";
import { parseJson } from "../../files/parse-json.ts";
import { inParallel } from "../downloads/libraries-and-shards.ts";
import { fileName, type Layout } from "../formats/config-files.ts";

const SINGLE_FILE = "model.safetensors";
const INDEX = "model.safetensors.index.json";
const index = z.object({ weight_map: z.record(z.string(), fileName) });

/** `onProgress` gets the bytes that have been read so far. */
export async function hashWeights(
  folder: ModelFolder,
  layout: Layout,
  { store, onProgress }: HashOptions,
): Promise<Record<string, FileDigest>> {
  const progress = new Map<string, number>();
  function hashFile(file: string): Promise<FileDigest | null> {
    const onBytes = (bytes: number): void => {
      progress.set(file, bytes);
      onProgress(sum(progress.values()));
    };
    return folder.hashFile(file, { store, onProgress: onBytes });
  }

  const whole = layout.format === "safetensors" && (await hashFile(SINGLE_FILE));
  if (whole) return { [SINGLE_FILE]: whole };
  const wanted = layout.format === "mlc" ? layout.shards : await shardsInIndex(folder);
  const weights = new Map<string, FileDigest>();
  await inParallel<{ dataPath: string; nbytes?: number }>(wanted, async ({ dataPath, nbytes }) => {
    const digest = await hashFile(dataPath);
    if (!digest) throw new InputError(`It lacks ${dataPath}, which its list of weights names.`);
    if (nbytes !== undefined && digest.size !== nbytes) {
      throw new InputError(
        `${dataPath} has ${digest.size} bytes, where its list of weights says ${nbytes}. It is cut short, from another ` +
          'conversion, or a Git LFS pointer, which "git lfs pull" replaces.',
      );
    }
    weights.set(dataPath, digest);
  });
  return Object.fromEntries(weights);
}

async function shardsInIndex(folder: ModelFolder): Promise<{ dataPath: string }[]> {
  const text = await (await folder.read(INDEX))?.text();
  if (text === undefined) {
    throw new InputError(
      `It has no ${SINGLE_FILE} or ${INDEX}. save_pretrained, in a current transformers, writes them.`,
    );
  }
  return [...new Set(Object.values(parseJson(INDEX, text, index).weight_map))].map((dataPath) => ({ dataPath }));
}
