import type { Random } from "../../../core/random.ts";

/** Draws from the softmax of the logits over the temperature. At 0 it takes the likeliest token, and draws nothing. */
export function sampleToken(logits: Float32Array, temperature: number, random: Pick<Random, "fraction">): number {
  // Indexed loops, since the GPU waits for this.
  let largest = -Infinity;
  for (let id = 0; id < logits.length; id++) largest = Math.max(largest, logits[id] ?? NaN);
  if (temperature === 0) return logits.indexOf(largest);

  let total = 0;
  const cumulative = new Float64Array(logits.length);
  for (let id = 0; id < logits.length; id++)
    cumulative[id] = total += Math.exp(((logits[id] ?? NaN) - largest) / temperature);
  const drawn = random.fraction() * total;
  return cumulative.findIndex((upTo) => upTo > drawn);
}
