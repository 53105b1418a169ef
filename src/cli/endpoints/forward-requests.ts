// The command's side of an endpoint. It makes the requests itself, so the browser never has the key.
import { Option } from "commander";
import { Agent, EnvHttpProxyAgent, fetch } from "undici";
import { InputError } from "../../core/errors.ts";
import {
  type Access,
  addressProblem,
  baseAddress,
  DEFAULT_CONCURRENCY,
  DEFAULT_TIMEOUT,
  isLocal,
  isServed,
  isWithheld,
  requestLimits,
} from "../../engines/servers/access.ts";
import type { Forward } from "../../engines/servers/forwarding.ts";
import { OPERATIONS, createSender } from "../../engines/servers/send-request.ts";
import type { ModelSpec } from "../../experiment/schema.ts";
import { validate } from "../../experiment/validation.ts";
import { toValue } from "../flags/method-setting-flags.ts";

/** Taken out of the environment at once, so that no browser or installer inherits it. */
export const API_KEY = process.env.WINNOW_API_KEY;
delete process.env.WINNOW_API_KEY;

export interface EndpointFlags {
  model?: string[];
  endpoint?: string;
  concurrency?: unknown;
  timeout?: unknown;
}

export interface Forwarding {
  access: Access[];
  forward: Forward;
  /** Gives up the requests that are in flight. */
  close: () => void;
}

export function endpointOptions(): Option[] {
  return [
    new Option("--endpoint <url>", "an OpenAI-compatible server that runs --model; its key goes in WINNOW_API_KEY"),
    new Option("--concurrency <n>", `requests to send at once (default: ${DEFAULT_CONCURRENCY})`).argParser(toValue),
    new Option("--timeout <seconds>", `how long to wait for a reply (default: ${DEFAULT_TIMEOUT})`).argParser(toValue),
  ].map((option) => option.helpGroup("A model on a server:"));
}

/** `--endpoint` serves every `--model`. With none, it moves a file's served models there, unless some are there already. */
export function withEndpoint(models: readonly ModelSpec[], flags: EndpointFlags): ModelSpec[] {
  const endpoint = typedEndpoint(flags);
  const withheld = models.find((spec) => isWithheld(spec.endpoint));
  if (endpoint === undefined && withheld)
    throw new InputError(`The address of the server that runs ${withheld.name} was left out. Give it with --endpoint.`);
  if (endpoint === undefined) return [...models];
  if (flags.model) return models.map((spec) => ({ ...spec, endpoint, pin: isServed(spec) ? spec.pin : null }));
  if (!models.some(isServed)) throw new InputError("--endpoint needs --model, with the server's name for the model.");
  if (new Set(models.map((spec) => spec.endpoint).filter(isWithheld)).size > 1)
    throw new InputError('The addresses of several servers were left out. Write them into the file, as "endpoint".');
  if (withheld) return models.map((spec) => (spec.endpoint === withheld.endpoint ? { ...spec, endpoint } : spec));
  const isThere = models.some((spec) => spec.endpoint === endpoint);
  return models.map((spec) => (isServed(spec) && !isThere ? { ...spec, endpoint } : spec));
}

/** For endpoints that the user has agreed to. Only one that was typed gets the key. */
export function createForwarding(
  models: readonly ModelSpec[],
  flags: EndpointFlags,
  { key = API_KEY, tell = console.error }: { key?: string; tell?: (note: string) => void } = {},
): Forwarding {
  const typed = typedEndpoint(flags);
  const { concurrency, timeout } = validate(requestLimits, flags, "");
  const senders = new Map(
    [...new Set(models.flatMap((spec) => spec.endpoint ?? []))].map((endpoint) => {
      const toAllow = `add --endpoint ${endpoint}`;
      if (endpoint !== typed) {
        tell(`Note: Questions go to ${endpoint}${key ? `, without WINNOW_API_KEY. To send the key, ${toAllow}` : ""}`);
      }
      return [
        endpoint,
        createSender({ endpoint, timeout, key: endpoint === typed ? key : undefined }, fetchFor(endpoint)),
      ];
    }),
  );
  const closing = new AbortController();
  return {
    access: Array.from(senders.keys(), (endpoint) => ({ endpoint, concurrency, forwarded: true })),
    async forward(endpoint, operation, body) {
      const send = senders.get(endpoint);
      if (!send || !OPERATIONS.includes(operation)) throw new Error("Only the experiment's endpoints are reached.");
      return send(operation, body, closing.signal);
    },
    close: () => closing.abort(),
  };
}

export function typedEndpoint({ endpoint }: EndpointFlags): string | undefined {
  if (endpoint === undefined) return undefined;
  const problem = addressProblem(endpoint);
  if (problem !== null) throw new InputError(`--endpoint ${problem}`);
  return baseAddress(endpoint);
}

/** Honours HTTPS_PROXY and NO_PROXY, but a server on this machine is not a proxy's business. */
function fetchFor(endpoint: string): (url: string, init: RequestInit) => Promise<Response> {
  // The request's own timeout is the only one.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = isLocal(endpoint) ? new Agent(patient) : new EnvHttpProxyAgent(patient);
  return (url, init) => fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
}
