import { InputError } from "../core/errors.ts";
import { nearest } from "../core/format-text.ts";
import { cyclic } from "./cyclic.ts";
import { debias } from "./debias.ts";
import { eotOpen } from "./eot-open.ts";
import { eotPrompt } from "./eot-prompt.ts";
import { eot } from "./eot.ts";
import type { Method } from "./method.ts";
import { greedy, majority } from "./open-baselines.ts";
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

const added = new Map<string, Method>();

/** Lets experiments name a method of the caller's own. Registering a name again replaces it. */
export function registerMethod(method: Method): void {
  if (METHODS.some(({ name }) => name === method.name))
    throw new InputError(`Winnow has a method "${method.name}" of its own. Choose another name.`);
  added.set(method.name, method);
}

export function methodNamed(name: string): Method {
  const method = METHODS.find((candidate) => candidate.name === name) ?? added.get(name);
  if (method) return method;
  const names = [...METHODS, ...added.values()].map((candidate) => candidate.name);
  throw new InputError(
    `Unknown method "${name}". Did you mean "${nearest(name, names)}"? The methods are ${names.join(", ")}.`,
  );
}
