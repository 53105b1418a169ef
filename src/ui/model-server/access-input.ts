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
  key: string;
  /** The user agrees that the key may cross the network in plain text. */
  unencrypted: boolean;
  concurrency: number | null;
  timeout: number | null;
}

export function initialAccessInput(endpoint: string): AccessInput {
  const { key = "", concurrency = null, timeout = null } = findAccess(endpoint) ?? {};
  return { key, unencrypted: exposesKey(endpoint, key), concurrency, timeout };
}

export function exposesKey(endpoint: string, key: string): boolean {
  return key.trim() !== "" && isUnencrypted(endpoint);
}

/** Throws an `InputError` that names a bad value. */
export function parseAccess(address: string, { key, unencrypted, concurrency, timeout }: AccessInput): Access {
  const problem = addressProblem(address);
  if (problem !== null) throw new InputError(`The address ${problem}`);
  const endpoint = baseAddress(address);
  if (exposesKey(endpoint, key) && !unencrypted)
    throw new InputError("The key would travel unencrypted. Use an https address, or tick the box to agree.");
  const given = { concurrency: concurrency ?? undefined, timeout: timeout ?? undefined };
  return { endpoint, key: validateKey(key), ...validate(requestLimits, given, "") };
}

/** Selects the server's model in the form. If the name is taken, the server's address is appended. */
export function chooseServerModel(address: string, typedName: string, typed: AccessInput): void {
  const access = parseAccess(address, typed);
  const [{ endpoint }, model] = [access, typedName.trim()];
  if (model === "") throw new InputError("Give the model's name, as the server has it.");
  allowServer(access);

  let spec = serverModels.value.find(
    (known) => known.endpoint === endpoint && (known.servedAs ?? known.name) === model,
  );
  if (!spec) {
    const isTaken = [...models.value, ...serverModels.value].some(({ name }) => name === model);
    spec = {
      ...(isTaken ? { name: `${model} at ${endpoint}`, servedAs: model } : { name: model }),
      pin: null,
      endpoint,
    };
    serverModels.value = [...serverModels.value, spec];
  }
  chooseModel(spec.name);
}

/** Used to clear the key when the host changes, so that a key is never sent to another host. */
export function isSameHost(a: string, b: string): boolean {
  return URL.canParse(a) && URL.canParse(b) && new URL(a).origin === new URL(b).origin;
}
