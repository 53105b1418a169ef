import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import {
  addressProblem,
  baseAddress,
  DEFAULT_CONCURRENCY,
  DEFAULT_TIMEOUT,
  isServed,
  isWithheld,
} from "../../engines/servers/access.ts";
import type { ModelSpec } from "../../experiment/schema.ts";
import { toValue } from "./method-setting-flags.ts";

export interface EndpointFlags {
  model?: string[];
  endpoint?: string;
  concurrency?: unknown;
  timeout?: unknown;
}

export function endpointOptions(): Option[] {
  return [
    new Option("--endpoint <url>", "an OpenAI-compatible server that runs --model; its key goes in WINNOW_API_KEY"),
    new Option("--concurrency <n>", `requests to send at once (default: ${DEFAULT_CONCURRENCY})`).argParser(toValue),
    new Option("--timeout <seconds>", `how long to wait for a reply (default: ${DEFAULT_TIMEOUT})`).argParser(toValue),
  ].map((option) => option.helpGroup("A model on a server:"));
}

/** Applies `--endpoint` to every `--model`, or else to the file's server models, unless some already use it. */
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
  const isInUse = models.some((spec) => spec.endpoint === endpoint);
  return models.map((spec) => (isServed(spec) && !isInUse ? { ...spec, endpoint } : spec));
}

/** The checked and normalised value of `--endpoint`. */
export function typedEndpoint({ endpoint }: EndpointFlags): string | undefined {
  if (endpoint === undefined) return undefined;
  const problem = addressProblem(endpoint);
  if (problem !== null) throw new InputError(`--endpoint ${problem}`);
  return baseAddress(endpoint);
}
