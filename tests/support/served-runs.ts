import { openai } from "../../src/engines/openai/index.ts";
import { resolveModel } from "../../src/engines/openai/resolve.ts";
import { resolveModels } from "../../src/session/prepare.ts";
import { memoryCache, planOf, runOf } from "./runs.ts";

/** Connects to a server as a run does, but notes the waits in place of sitting them out. */
export async function connectTo(
  server,
  given = {},
  { access = {}, cache = memoryCache(), data, pin = null, servedAs = "big" } = {},
) {
  // `runOf` runs the model of this name.
  const plan = planOf(
    { models: [{ name: "practice", servedAs, endpoint: server.url, pin }], shots: 1, limit: 4, ...given },
    data,
  );
  const [waits, told] = [[], []];
  const sleep = async (seconds) => void waits.push(seconds);
  const engine = { ...openai, resolve: (source, host) => resolveModel(source, host, sleep) };
  const { models, notes } = await resolveModels(
    { plan, notes: [] },
    { engines: [engine], onEvent: ({ text }) => told.push(text) },
    { access: [{ endpoint: server.url, ...access }] },
  );
  const { model } = await models[0].load({});
  const [report] = models[0].report.endpoints;
  return { plan, model, report, notes, waits, told, run: () => runOf(plan, model, { cache }) };
}

export const itemsOf = (run) => run.arms.flatMap(({ items }) => items);
