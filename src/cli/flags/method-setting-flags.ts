// A flag for each setting of each method and reading.
import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import type { MethodSpec } from "../../experiment/schema.ts";
import { METHOD_INFOS } from "../../methods/registry.ts";
import { type Field, fieldsOf } from "../../methods/setting-fields.ts";
import { READINGS } from "../../readings/registry.ts";

interface SettingFlag {
  /** Null for a reading's setting, which applies to every method that has that key. */
  method: string | null;
  key: string;
  option: Option;
}

export function settingOptions(): Option[] {
  const ofFiles = new Option(
    "--set <method.key=value>",
    "a setting of a method file, such as run-off.finalists=3; may be repeated",
  ).argParser((text, before: string[] | undefined) => [...(before ?? []), text]);
  return [...settingFlags(), { method: "", option: ofFiles }].map(({ method, option }) =>
    option.helpGroup(method === null ? "Reading settings:" : "Method settings:"),
  );
}

export function withSettingFlags(given: readonly MethodSpec[], flags: Record<string, unknown>): MethodSpec[] {
  const methods = given.map((spec) => ({ ...spec }));
  for (const { method, key, option } of settingFlags()) {
    const value = flags[option.attributeName()];
    if (value === undefined) continue;
    const uses = methods.filter((spec) => (method === null ? key in spec : spec.name === method));
    if (uses.length === 0) {
      const why = method === null ? "no method or reading here has that setting" : `${method} is not among the methods`;
      throw new InputError(`--${option.name()} is given, but ${why}.`);
    }
    for (const spec of uses) spec[key] = value;
  }
  for (const typed of (flags.set ?? []) as string[]) {
    const [, method, key, text = ""] = /^([\w-]+)\.(\w+)=(.*)$/s.exec(typed) ?? [];
    if (key === undefined) throw new InputError(`--set ${typed} must be like run-off.finalists=3.`);
    const uses = methods.filter(({ name }) => name === method);
    if (uses.length === 0)
      throw new InputError(`--set ${typed} is given, but ${String(method)} is not among the methods.`);
    for (const spec of uses) spec[key] = typeof spec[key] === "string" ? text : toValue(text);
  }
  return methods;
}

/** Parses a number or a boolean. Anything else stays text, for the schema to accept or refuse. */
export function toValue(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The readings' flags come first, so that a method's own flag overrides them. */
function settingFlags(): SettingFlag[] {
  const ofReadings = Object.values(READINGS).flatMap(fieldsOf);
  const readingFields = new Map(ofReadings.map((field) => [field.key, field]));
  return [
    ...Array.from(readingFields.values(), (field) => createFlag(null, field)),
    ...METHOD_INFOS.flatMap((method) => method.fields.map((field) => createFlag(method.name, field))),
  ];
}

function createFlag(method: string | null, field: Field): SettingFlag {
  const name = (method === null ? "" : `${method}-`) + kebabCase(field.key);
  const values = listValues(field);
  const word = field.kind === "number" && field.word === "fit" ? "; fit finds the best on spare questions" : "";
  const help = field.description + word + (field.initial === null ? "" : ` (default: ${String(field.initial)})`);
  return { method, key: field.key, option: new Option(`--${name} <${values.join("|")}>`, help).argParser(toValue) };
}

function listValues(field: Field): string[] {
  if (field.kind === "choice") return field.choices;
  if (field.kind === "number") return ["n", field.word ?? []].flat();
  return field.kind === "boolean" ? ["true", "false"] : ["text"];
}
