import { wrap } from "comlink";
import { InputError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { type Access, DEFAULT_CONCURRENCY, type EndpointSpec, FORWARDING_CHANNEL } from "../engines/server-access.ts";
import { Client, type ClientOptions } from "../engines/openai/client.ts";
import { connect } from "../engines/openai/connect.ts";
import { type Exchange, type Operation, type Send, sender } from "../engines/openai/send-request.ts";
import { EndpointModel } from "../engines/openai/model.ts";
import type { EndpointReport } from "../engines/openai/report.ts";
import { type AnswerSet, answerSetFor, withAnswerSet } from "../runner/server-answer-set.ts";
import { aboutEndpoint, objectionsTo } from "../experiment/server-compatibility.ts";
import type { Plan } from "../experiment/plan.ts";

export interface Connected {
  model: Model;
  report: EndpointReport;
}

/** Has the command make one request, to an endpoint that it was given. */
export type Forward = (endpoint: string, operation: Operation, body?: object) => Promise<Exchange>;

export interface Connecting extends ClientOptions {
  access: readonly Access[];
  signal?: AbortSignal;
}

/** Finds out what each server can do, and refuses what it cannot. Adds to `notes`, and pins each of `endpoints`. */
export async function connectEndpoints(
  { endpoints, plan, notes }: { endpoints: readonly EndpointSpec[]; plan: Plan; notes: string[] },
  { access, signal, ...options }: Connecting,
): Promise<Connected[]> {
  const { experiment } = plan;
  const arms = plan.arms.map(({ arm }) => arm);
  const allowed = endpoints.map((spec) => {
    const given = access.find(({ endpoint }) => endpoint === spec.endpoint);
    if (!given) throw new InputError(`Winnow has not been allowed to send questions to ${spec.endpoint}.`);
    return { spec, given };
  });

  const connected = [];
  for (const { spec, given } of allowed) {
    const { endpoint, forwarded, concurrency = DEFAULT_CONCURRENCY } = given;
    options.onWait?.(`Finding out what ${endpoint} can do`);
    const client = new Client(endpoint, forwarded ? throughCommand(endpoint) : sender(given), options);
    const { pin, ...found } = await connect(spec, client, signal);
    const { report } = found;
    const objections = objectionsTo(report, experiment);
    if (objections.length > 0) {
      throw new InputError([`${endpoint} cannot run this experiment with ${spec.name}.`, ...objections].join("\n"));
    }
    spec.pin = pin;
    notes.push(...aboutEndpoint(report, arms, experiment));
    connected.push({ model: new EndpointModel({ ...found, concurrency }), report });
  }
  return connected;
}

/** Gives each server's model the answers that it may reuse: those of `earlier`, or none. Adds to `notes`. */
export async function withAnswerSets(
  connected: readonly Connected[],
  earlier: readonly AnswerSet[],
  notes: string[],
  signal?: AbortSignal,
): Promise<(Connected & { set: AnswerSet })[]> {
  const served = [];
  for (const { model, report } of connected) {
    const { set, hasChanged } = await answerSetFor(model, earlier, signal);
    if (hasChanged)
      notes.push(`${report.name}: the server no longer answers as it did, so no earlier answer was reused.`);
    served.push({ model: withAnswerSet(model, set), report, set });
  }
  return served;
}

/** A request that is given up on is left to end in the command, which applies the timeout. */
function throughCommand(endpoint: string): Send {
  const forward = wrap<Forward>(new BroadcastChannel(FORWARDING_CHANNEL));
  return (operation, body, signal) =>
    new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason as Error);
      signal?.addEventListener("abort", giveUp);
      void forward(endpoint, operation, body)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", giveUp));
    });
}
