// Which token sequences count as a label, given how each way of writing it is tokenised after the prompt.
import { InputError } from "../core/errors.ts";
import { at, groupBy } from "../core/lists.ts";
import { MAX_LETTERS } from "../core/model.ts";

type Tokens = Int32Array | number[];

/**
 * A label can be spelled with or without a space before it. Each spelling of many numbers takes many steps to read, so
 * after a colon those have the space, as the examples do.
 */
function prefixesOf(labels: readonly string[], promptText: string): string[] {
  return labels.length > MAX_LETTERS && promptText.endsWith(":") ? [" "] : ["", " "];
}

/** Every way of writing the labels after a prompt, of which the end is enough. */
export function spelledLabels(labels: readonly string[], promptText: string): string[] {
  return prefixesOf(labels, promptText).flatMap((space) => labels.map((label) => space + label));
}

/** Each label's distinct spellings. `added` gives the tokens that a text adds to the prompt's, or none if it changes those. */
export function chooseSpellings<Ids extends Tokens>(
  labels: readonly string[],
  promptText: string,
  added: (spelled: string) => Ids,
): Ids[][] {
  const byPrefix = prefixesOf(labels, promptText).map((space) => labels.map((label) => added(space + label)));
  // A spelling that worked for only some labels would favour them.
  const possible = byPrefix.filter((all) => all.every(({ length }) => length > 0));
  const oneToken = possible.filter((all) => all.every(({ length }) => length === 1));
  // A letter that has a token of its own is not written in pieces. A number often is: a space, then its digits.
  const usable = oneToken.length > 0 && labels.every((label) => /^[a-z]$/i.test(label)) ? oneToken : possible;
  if (usable.length === 0) {
    throw new InputError(
      `This model's tokenizer joins the labels ${labels.join(" ")} to the end of the prompt, so their probabilities ` +
        "cannot be read. Try other labels (--labels), another layout or another model.",
    );
  }
  const spellings = labels.map((_, index) => [
    ...new Map(usable.map((all) => [at(all, index).join(), at(all, index)])).values(),
  ]);
  refuseAlike(labels, spellings);
  return spellings;
}

/** A tokenizer may ignore case, or have one token for all that it does not know. */
function refuseAlike(labels: readonly string[], spellings: readonly Tokens[][]): void {
  const all = spellings.flatMap((own, index) => own.map((tokens) => ({ tokens, label: at(labels, index) })));
  const alike = [...groupBy(all, ({ tokens }) => tokens.join()).values()].find(({ length }) => length > 1);
  if (!alike) return;
  throw new InputError(
    `This model's tokenizer gives the labels ${at(alike, 0).label} and ${at(alike, 1).label} the same tokens, so they ` +
      "cannot be told apart. Use other labels (--labels), or fewer options.",
  );
}
