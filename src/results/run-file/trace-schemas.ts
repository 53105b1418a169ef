import { z } from "zod";
import { count } from "../../core/schema-parts.ts";

const options = z.array(count);
const votes = z.object({ votes: options }).transform((trace) => trace.votes);
const rounds = z.array(z.object({ scale: z.number(), gap: z.number(), need: z.number(), excluded: count.nullable() }));
const none = (): number[] => [];

/** By method: validates a trace that the page draws, and outputs the option ids that the trace refers to. */
export const TRACE_SCHEMAS = new Map<string, z.ZodType<number[]>>([
  ["eot", z.object({ rounds }).transform((trace) => trace.rounds.flatMap(({ excluded }) => excluded ?? []))],
  [
    "sede",
    z
      .object({ rounds: z.array(z.object({ groups: z.array(options), winners: options })) })
      .transform((trace) => trace.rounds.flatMap(({ groups, winners }) => [...groups.flat(), ...winners])),
  ],
  ["debias", votes],
  ["cyclic", votes],
  ["pride", z.object({ debiased: z.array(z.number()) }).transform(({ debiased }) => [...debiased.keys()])],
  ["poe", z.object({ masked: options }).transform(({ masked }) => masked)],
  ["majority", z.object({ candidates: z.array(z.object({ answer: z.string(), votes: count })) }).transform(none)],
  ["eot-open", z.object({ candidates: z.array(z.string()), rounds }).transform(none)],
]);
