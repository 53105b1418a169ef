// The flags that choose a preset, which the other flags then override.
import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import { presetNamed, type Size, SIZES } from "../../presets/registry.ts";

export interface PresetFlags {
  preset?: string;
  size?: Size;
}

export function presetOptions(): Option[] {
  return [
    new Option(
      "--preset <name>",
      'start from a ready-made experiment, which "winnow presets" lists; other flags change it',
    ),
    new Option(
      "--size <size>",
      "laptop (default): the preset on a small model and a sample; paper: as in the paper",
    ).choices(SIZES),
  ];
}

/** Returns the preset's experiment and any note for the user, or null without `--preset`. */
export function readPresetFlags(
  { preset: name, size }: PresetFlags,
  file: string | undefined,
): { experiment: object; note?: string } | null {
  if (name === undefined) {
    if (size !== undefined) throw new InputError("--size is a preset's size. Give --preset too, or use --limit.");
    return null;
  }
  if (file !== undefined) throw new InputError(`--preset and ${file} are both whole experiments. Give one of them.`);
  const preset = presetNamed(name);
  return { experiment: preset.experiment(size ?? "laptop"), note: size === "paper" ? preset.missing : undefined };
}
