import { InputError } from "../core/errors.ts";
import { nearest } from "../core/format-text.ts";
import { at } from "../core/lists.ts";
import { cyclic } from "./cyclic.ts";
import { debias } from "./debias.ts";
import { eotOpen } from "./eot-open.ts";
import { eotPrompt } from "./eot-prompt.ts";
import { eot } from "./eot.ts";
import { describeMethod, type MethodInfo } from "./method-info.ts";
import type { Method } from "./method.ts";
import { greedy, majority } from "./open-ended-baselines.ts";
import { poe } from "./poe.ts";
import { pride } from "./pride.ts";
import { sede } from "./sede.ts";
import { standard } from "./standard.ts";

export const METHODS: readonly Method[] = [
  standard,
  eot,
  sede,
  debias,
  eotPrompt,
  cyclic,
  pride,
  poe,
  greedy,
  majority,
  eotOpen,
];

interface Entry {
  method: Method;
  info: MethodInfo;
}

export const METHOD_INFOS: readonly MethodInfo[] = METHODS.map((method) => describeMethod(method, true));

/** Module-level, because the library's `registerMethod` applies to every later call in the process. */
const entries = new Map<string, Entry>(
  METHOD_INFOS.map((info, index) => [info.name, { info, method: at(METHODS, index) }]),
);

/** Lets experiments name a method of the caller's own. Registering a name again replaces it. */
export function registerMethod(method: Method): void {
  if (entries.get(method.name)?.info.builtIn)
    throw new InputError(`Winnow has a method "${method.name}" of its own. Choose another name.`);
  entries.set(method.name, { method, info: describeMethod(method, false) });
}

export function methodInfo(name: string): MethodInfo {
  return find(name).info;
}

/** The schema that validates a method's settings, which may be stricter than its info's fields can say. */
export function settingsSchema(name: string): Method["settings"] {
  return find(name).method.settings;
}

/** The `MethodResolver` for built-in and registered methods. Only entry points import it. */
export function resolveMethod(name: string): Method {
  return find(name).method;
}

function find(name: string): Entry {
  const entry = entries.get(name);
  if (entry) return entry;
  const names = [...entries.keys()];
  throw new InputError(
    `Unknown method "${name}". Did you mean "${nearest(name, names)}"? The methods are ${names.join(", ")}.`,
  );
}
