import { z } from "zod";
import { at } from "../core/lists.ts";
import { openai } from "../engines/openai/index.ts";
import { requestLimits, withoutFolders } from "../engines/servers/access.ts";
import { parseExperiment } from "../experiment/schema.ts";
import { validate } from "../experiment/validation.ts";
import type { CheckedModel } from "../session/evaluate.ts";
import { checkExperiment } from "./check-experiment.ts";

export interface ServerOptions {
  /** The base address of a server with OpenAI's API, such as http://localhost:8080/v1. */
  endpoint: string;
  /** The server's name for the model. */
  model: string;
  /** Sent as a bearer token, and never recorded. */
  key?: string;
  /** The most requests in flight. */
  concurrency?: number;
  /** Seconds to wait for one reply. */
  timeout?: number;
  /** Cancels connecting. */
  signal?: AbortSignal;
}

const serverOptions = requestLimits.extend({
  endpoint: z.string(),
  model: z.string().min(1),
  key: z.string().optional(),
});

/** Finds out what the server can do, in a few small requests, and returns its model for `evaluate`. */
export async function connectServer(options: ServerOptions): Promise<CheckedModel> {
  const { model: name, endpoint: typed, ...rest } = validate(serverOptions, options, "connectServer");
  const { models, context } = parseExperiment({ models: [{ name, endpoint: typed }] });
  const source = at(models, 0);
  const access = [{ ...rest, endpoint: source.endpoint ?? typed }];
  const resolved = await openai.resolve(source, { site: { base: "", relay: null }, access, signal: options.signal });
  const { model } = await resolved.load({ reuse: true, context });
  return Object.assign(model, {
    nameInResults: withoutFolders(name),
    checkExperiment: (experiment) => checkExperiment(resolved, experiment),
  } satisfies Partial<CheckedModel>);
}
