// A compiled library's metadata. It is read from the library's bytes, so that no GPU or weights are needed.
import { z } from "zod";
import { differences, type MlcConfig } from "../formats/compiled-settings.ts";
import type { Shard } from "../formats/config-files.ts";

const metadata = z.object({
  model_type: z.string().optional(),
  quantization: z.string().optional(),
  params: z.array(
    z.object({
      name: z.string(),
      /** A string is a symbolic size that the weights decide, usually the vocabulary's. */
      shape: z.array(z.union([z.number(), z.string()])).optional(),
      dtype: z.string().optional(),
    }),
  ),
});
export type LibraryMetadata = z.output<typeof metadata>;

const PRINTABLE = /[ -~]/;

/** The metadata is one JSON string among the library's constants. Null if none is found. */
export function readLibraryMetadata(library: ArrayBuffer): LibraryMetadata | null {
  const text = new TextDecoder("latin1").decode(library);
  const params = text.indexOf('"params": [');
  if (params === -1) return null;
  let [start, end] = [params, params];
  while (PRINTABLE.test(text.charAt(start - 1))) start--;
  while (PRINTABLE.test(text.charAt(end))) end++;
  const printable = text.slice(start, end);
  try {
    return metadata.parse(JSON.parse(printable.slice(printable.indexOf('{"'), printable.lastIndexOf("}") + 1)));
  } catch {
    return null;
  }
}

/** Lists how the weights differ from what the library expects. */
export function differencesFromLibrary(
  config: MlcConfig,
  shards: readonly Shard[],
  library: LibraryMetadata,
): string[] {
  const { model_type = config.model_type, quantization = config.quantization } = library;
  const tensors = new Map(shards.flatMap(({ records }) => records).map((tensor) => [tensor.name, tensor]));
  return [
    ...differences(config, { model_type, quantization }),
    ...library.params.flatMap(({ name, shape, dtype }) => {
      const tensor = tensors.get(name);
      if (!tensor) return `${name} is missing`;
      if (dtype !== undefined && dtype !== tensor.dtype) return `${name} is ${tensor.dtype}, not ${dtype}`;
      const fits =
        shape?.length === tensor.shape.length &&
        shape.every((size, axis) => isSymbolic(size) || size === tensor.shape[axis]);
      return !shape || fits ? [] : `${name} is ${tensor.shape.join(" x ")}, not ${shape.join(" x ")}`;
    }),
  ];
}

export function takesAnyVocabulary({ params }: LibraryMetadata): boolean {
  return params.some(({ shape }) => shape?.some(isSymbolic));
}

function isSymbolic(size: number | string): boolean {
  return typeof size === "string" || size < 0;
}
