// A server's key and limits as the user types them, and the permission that results. None of it is stored.
import { signal } from "@preact/signals";
import { InputError } from "../../core/errors.ts";
import {
  type Access,
  addressProblem,
  baseAddress,
  isUnencrypted,
  requestLimits,
} from "../../engines/servers/access.ts";
import { validateKey } from "../../engines/servers/api-key.ts";
import { validate, withFieldLabels } from "../../experiment/validation.ts";
import { client } from "../state/library.ts";
import { getServer, isServerId, parseAddress } from "../state/server-models.ts";

/** Null is an empty field. */
export interface AccessInput {
  key: string;
  /** The origin that the key was entered for, or first sent to. The user must agree before it goes to another. */
  keyOrigin: string | null;
  /** The origin to which the user agrees that the key may travel in plain text. */
  unencryptedOrigin: string | null;
  concurrency: number | null;
  timeout: number | null;
}

export const LIMIT_LABELS = { concurrency: "Requests at once", timeout: "Timeout (seconds)" };

/** By the id of a server in the draft. A server from a stored run or draft has none until the user edits it. */
export const typedAccess = signal<Record<string, AccessInput>>({});

export function getAccessInput(id: string): AccessInput {
  return typedAccess.value[id] ?? initialAccessInput(getServer(id).address);
}

export function setAccessInput(id: string, input: AccessInput): void {
  typedAccess.value = { ...typedAccess.value, [id]: input };
}

/** What the user has already allowed for this address, if anything. */
export function initialAccessInput(address: string): AccessInput {
  const { key = "", concurrency = null, timeout = null } = findAccess(address) ?? {};
  const origin = key === "" ? null : originOf(address);
  return { key, keyOrigin: origin, unencryptedOrigin: origin, concurrency, timeout };
}

/**
 * Allows those of the draft's models whose server the user has typed in, or has agreed to before, and returns their
 * addresses. Throws an `InputError` that names a bad field.
 */
export function allowDraftServers(modelIds: readonly string[]): string[] {
  const ids = modelIds.filter((id) => isServerId(id) && (typedAccess.value[id] ?? findAccess(getServer(id).address)));
  const allowed = new Map<string, string>();
  for (const id of ids) {
    const input = getAccessInput(id);
    const endpoint = allowServer(getServer(id).address, input);
    const access = JSON.stringify(findAccess(endpoint));
    if ((allowed.get(endpoint) ?? access) !== access)
      throw new InputError(`Two models are at ${endpoint}. Give both the same key and limits.`);
    allowed.set(endpoint, access);
    setAccessInput(id, { ...input, keyOrigin: originOf(endpoint) });
  }
  return [...allowed.keys()];
}

/** Returns the server's base address. Throws an `InputError` that names a bad field. */
export function allowServer(address: string, input: AccessInput): string {
  const endpoint = parseAddress(address);
  if (isKeyForOtherHost(endpoint, input))
    throw new InputError(`The key was entered for ${input.keyOrigin}. Change it, or press “Use it for this address”.`);
  if (exposesKey(endpoint, input) && input.unencryptedOrigin !== originOf(endpoint))
    throw new InputError("The key would travel unencrypted. Use an https address, or tick the box to agree.");
  const given = { concurrency: input.concurrency ?? undefined, timeout: input.timeout ?? undefined };
  const limits = withFieldLabels(
    () => validate(requestLimits, given, ""),
    ([key]) => `“${LIMIT_LABELS[key as keyof typeof LIMIT_LABELS]}”`,
  );
  const others = client.access.filter((access) => access.endpoint !== endpoint);
  client.access = [...others, { endpoint, key: validateKey(input.key), ...limits }];
  return endpoint;
}

export function isKeyForOtherHost(address: string, { key, keyOrigin }: AccessInput): boolean {
  const origin = originOf(address);
  return key.trim() !== "" && keyOrigin !== null && origin !== null && origin !== keyOrigin;
}

export function exposesKey(address: string, { key }: AccessInput): boolean {
  return key.trim() !== "" && isUnencrypted(address);
}

export function originOf(address: string): string | null {
  return /^\s*https?:/i.test(address) && URL.canParse(address) ? new URL(address).origin : null;
}

function findAccess(address: string): Access | undefined {
  const endpoint = addressProblem(address) === null && baseAddress(address);
  return client.access.find((given) => given.endpoint === endpoint);
}
