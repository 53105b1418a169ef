import { addCost, type Cost, type Item, noCost } from "../core/item.ts";
import type { MethodTask } from "./run-method.ts";
import type { Fitting, Method } from "./method.ts";

/** What a method's step over the whole set found, how many questions it studied, and at what cost. */
export type FitResult = Record<string, unknown> & { questions: number; cost: Cost };

export interface BoundFitting {
  on: "spare" | "scored";
  choose: NonNullable<Fitting<unknown>["choose"]>;
  study: MethodTask;
  needsEveryLabel: boolean;
  conclude: (items: readonly Pick<Item, "id" | "gold" | "trace" | "cost">[]) => FitResult;
}

/** Null for an arm that has nothing to fit. */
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
