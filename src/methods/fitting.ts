// Adapts a method's fitting step to the runner and to replay.
import { addCost, type Cost, type Item, noCost } from "../core/item.ts";
import type { Fitting, Method } from "./method.ts";
import type { MethodTask } from "./run-method.ts";

/** What fitting found, with the number of questions studied and their cost. */
export type FitResult = Record<string, unknown> & { questions: number; cost: Cost };

export interface BoundFitting {
  on: "spare" | "scored";
  choose: NonNullable<Fitting<unknown>["choose"]>;
  study: MethodTask;
  needsEveryLabel: boolean;
  conclude: (items: readonly Pick<Item, "id" | "gold" | "trace" | "cost">[]) => FitResult;
}

/** Null if the method has nothing to fit with these settings. */
export function bindFitting({ fitting }: Method, settings: Record<string, unknown>): BoundFitting | null {
  const on = fitting?.on(settings);
  if (!fitting || !on) return null;
  return {
    on,
    choose: (questions) => fitting.choose?.(questions) ?? [...questions],
    study: (question, fresh) => fitting.study(question, fresh, settings),
    needsEveryLabel: fitting.needsEveryLabel ?? false,
    conclude(items) {
      const cost = noCost();
      for (const item of items) addCost(cost, item.cost);
      const studied = items.map(({ id, gold, trace }) => ({ id, finding: trace, gold: on === "spare" ? gold : null }));
      return { ...fitting.conclude(studied), questions: items.length, cost };
    },
  };
}
