import { connectEndpoints } from "../../src/session/endpoints.ts";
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
  const [notes, waits, told] = [[], [], []];
  const [{ model, report }] = await connectEndpoints(
    { endpoints: plan.experiment.models, plan, notes },
    {
      access: [{ endpoint: server.url, ...access }],
      sleep: async (seconds) => void waits.push(seconds),
      onWait: (text) => told.push(text),
    },
  );
  return { plan, model, report, notes, waits, told, run: () => runOf(plan, model, { cache }) };
}

export const itemsOf = (run) => run.arms.flatMap(({ items }) => items);
