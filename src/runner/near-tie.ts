// Whether a little noise in the logits could have changed an answer.
import type { Item } from "../core/item.ts";
import { at, groupBy, mean } from "../core/lists.ts";
import { finiteLog } from "../core/probability.ts";
import type { Round } from "../methods/eot-loop.ts";

type Shares = readonly number[];

/** Whether any choice leading to the answer had a margin below `noise`, in logits. */
export function isNearTie(item: Item, method: string, noise: number): boolean {
  return item.flags.includes("tie") || margins(item, method).some((margin) => margin < noise);
}

/** The item, flagged if it is a near-tie. An exact tie has a flag of its own. */
export function withNearTieFlag(item: Item, method: string, noise: number): Item {
  if (item.outcome !== "answered" || item.flags.includes("tie") || !isNearTie(item, method, noise)) return item;
  return { ...item, flags: [...item.flags, "near-tie" as const].sort() };
}

function margins({ steps, trace }: Item, method: string): number[] {
  const asked = steps.filter((step) => step.kind === "ask");
  const first = asked[0]?.probabilities ?? [];
  const leads = asked.map(({ shown, masked = [], probabilities }) =>
    topGap(probabilities.filter((_, place) => !masked.includes(at(shown, place)))),
  );
  const averaged = (): number => {
    const received = asked.flatMap(({ shown, probabilities }) =>
      shown.map((option, place) => ({ option, share: at(probabilities, place) })),
    );
    const byOption = groupBy(received, ({ option }) => option);
    return topGap(Array.from(byOption.values(), (shares) => mean(shares.map(({ share }) => share))));
  };

  switch (method) {
    case "eot":
    case "eot-open": {
      const rounds = (trace as { rounds?: Round[] } | undefined)?.rounds ?? [];
      return rounds.flatMap(({ gap, need, excluded }, round) => {
        const shares = asked[round]?.probabilities ?? [];
        // A probability gap moves at most half as far as the logits. With two options, EoT stops whatever the gap.
        return [
          excluded === null ? topGap(shares) : bottomGap(shares),
          shares.length > 2 ? 2 * Math.abs(gap - need) : Infinity,
        ];
      });
    }
    case "poe": {
      const logs = first.map(finiteLog);
      const average = mean(logs);
      return [...leads.slice(1), ...logs.map((log) => Math.abs(log - average))];
    }
    case "cyclic":
    case "pride": {
      const debiased = (trace as { debiased?: number[] } | undefined)?.debiased;
      return [debiased ? topGap(debiased) : averaged()];
    }
    case "debias":
      return [...leads, averaged()];
    default:
      return leads;
  }
}

/** The log-probability gap between the two likeliest options. */
function topGap(shares: Shares): number {
  return logGap(shares.toSorted((a, b) => b - a));
}

/** The log-probability gap between the two least likely options. */
function bottomGap(shares: Shares): number {
  return logGap(shares.toSorted((a, b) => a - b));
}

function logGap([one, other]: Shares): number {
  return one === undefined || other === undefined ? Infinity : Math.abs(finiteLog(one) - finiteLog(other));
}
