// Tells which of the papers' sets a run used: the catalogue's own, or a copy from a file or an address.
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import type { DatasetSpec } from "../experiment/schema.ts";

/** The pins of the splits that are scored. A copy has the same pin in any format. */
const PINS = new Map([
  ["fa9c994a3301c67a60f6c8f42fd6af7397787891aed3c3d909d19ad4c0a8b704", "arc-challenge"],
  ["9ce0ef91d091b4ab536240d51ffdacfbf10ca174809f5c2647dc76565296eb2c", "commonsenseqa"],
  ["e8e333cec645eb2512e14a58eed1546038539a7a6049ee7371ab5f3be3b9e970", "aqua"],
]);

/** The sets whose pins are not known. `sign` is sought in a copy's name, source and columns. */
const UNPINNED = [
  { name: "mmlu-pro", size: 12_032, sign: /mmlu.?pro|"id":"question_id","subject":"category"/i },
  { name: "gsm8k-mc", size: 1319, sign: /gsm(8k)?.?mc/i },
  ...[10, 20, 30].map((count) => ({ name: `nq-${count}`, size: 2655, sign: new RegExp(`nq.?(open.)?${count}`, "i") })),
];
/** A run can score fewer questions than its set has: some are examples, for fitting, repeated or left out. */
const LEAST_SHARE = 0.85;

export interface PaperSet {
  /** Its name in the catalogue. */
  name: string;
  /** Set if the copy only looks like that set, and its questions could not be checked. */
  isGuess?: true;
}

/** `size` is how many questions the run could have scored. Another split than the usual one is another set. */
export function paperSetOf({ name, source, split, pin, mapping }: DatasetSpec, size = 0): PaperSet | undefined {
  const listed = catalogueSet(source);
  if (listed) return (split ?? listed.scored) === listed.scored ? { name: source } : undefined;
  const pinned = PINS.get(pin ?? "");
  if (pinned) return { name: pinned };
  const signs = JSON.stringify({ name, source, sheet: mapping?.sheet, id: mapping?.id, subject: mapping?.subject });
  const alike = UNPINNED.find((set) => set.sign.test(signs) && size <= set.size && size >= LEAST_SHARE * set.size);
  return alike && { name: alike.name, isGuess: true };
}
