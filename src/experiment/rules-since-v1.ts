/** Rules that cannot be turned off, and that format version 1 lacked. A run records the ones that applied. */
export const CORRECTIONS = {
  "repeated-questions": "a repeated question is asked once",
  "near-copies": "a near copy of a scored question is never an example",
  "referring-examples": 'a question with an option like "all of the above" is never an example',
  "referring-padding": 'an option like "all of the above" is never added to another question',
} as const;

export type Correction = keyof typeof CORRECTIONS;

/** Why a run differs from one that version 1 of the formats stored. Empty if no correction applied. */
export function describeCorrections(applied: readonly Correction[]): string[] {
  return applied.map((name) => `A correction made since the earlier run changed what is asked: ${CORRECTIONS[name]}.`);
}
