// Validates the server details that the user types, and adds the server's model to the form.
import { InputError } from "../../core/errors.ts";
import {
  type Access,
  addressProblem,
  baseAddress,
  isUnencrypted,
  requestLimits,
} from "../../engines/servers/access.ts";
import { validateKey } from "../../engines/servers/api-key.ts";
import { validate } from "../../experiment/validation.ts";
import { chooseModel } from "../state/draft.ts";
import { models } from "../state/library.ts";
import { findAccess, allowServer, serverModels } from "../state/server-models.ts";

/** The fields as typed. Null is an empty field. */
export interface AccessInput {
  address: string;
  key: string;
  /** The user agrees that the key may cross the network in plain text. */
  unencrypted: boolean;
  concurrency: number | null;
  timeout: number | null;
}

export function initialAccessInput(address: string): AccessInput {
  const { key = "", concurrency = null, timeout = null } = findAccess(address) ?? {};
  return { address, key, unencrypted: exposesKey(address, key), concurrency, timeout };
}

export function exposesKey(endpoint: string, key: string): boolean {
  return key.trim() !== "" && isUnencrypted(endpoint);
}

/** Throws an `InputError` that names a bad value. */
export function parseAccess({ address, key, unencrypted, concurrency, timeout }: AccessInput): Access {
  const problem = addressProblem(address);
  if (problem !== null) throw new InputError(`The address ${problem}`);
  const endpoint = baseAddress(address);
  if (exposesKey(endpoint, key) && !unencrypted)
    throw new InputError("The key would travel unencrypted. Use an https address, or tick the box to agree.");
  const given = { concurrency: concurrency ?? undefined, timeout: timeout ?? undefined };
  return { endpoint, key: validateKey(key), ...validate(requestLimits, given, "") };
}

/** Selects the server's model in the form. If the name is taken, the server's address is appended. */
export function chooseServerModel(typedName: string, typed: AccessInput): void {
  const access = parseAccess(typed);
  const [{ endpoint }, model] = [access, typedName.trim()];
  if (model === "") throw new InputError("Give the model's name, as the server has it.");
  allowServer(access);

  const known = serverModels.value.find((spec) => spec.endpoint === endpoint && (spec.servedAs ?? spec.name) === model);
  const isTaken = [...models.value, ...serverModels.value].some(({ name }) => name === model);
  const names = isTaken ? { name: `${model} at ${endpoint}`, servedAs: model } : { name: model };
  if (!known) serverModels.value = [...serverModels.value, { ...names, pin: null, endpoint }];
  chooseModel((known ?? names).name);
}

/** Clears the key when the host changes, so that a key is never sent to another host. */
export function withAddress(typed: AccessInput, address: string): AccessInput {
  const originOf = (text: string): string | null => (URL.canParse(text) ? new URL(text).origin : null);
  const leavesHost = URL.canParse(typed.address) && originOf(typed.address) !== originOf(address);
  return leavesHost ? { ...typed, address, key: "", unencrypted: false } : { ...typed, address };
}
