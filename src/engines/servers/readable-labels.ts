import { InputError } from "../../core/errors.ts";
import { type LabelsRequest, MAX_LETTERS, type Refused, type Request } from "../../core/model.ts";

const WRITTEN = "or the text reading (--reading text).";

/** A server's reply to a request with numbers for labels, which is never sent. Methods that show fewer options still run. */
export function refuseManyLabels(request: Request): Refused | null {
  if (request.kind !== "labels" || request.labels.length <= MAX_LETTERS) return null;
  const message =
    `Past ${MAX_LETTERS} options the labels are numbers of several tokens, and a server lists only a few candidates for ` +
    `the next token. Use SEDE, a model that Winnow runs itself, ${WRITTEN}`;
  return { kind: "refused", message, tooManyLabels: true };
}

/** A server lists only the next token's candidates. Throws unless each label is sure to be that token, in any tokenizer. */
export function checkReadableLabels({ prompt, labels }: LabelsRequest): void {
  const long = labels.find(({ length }) => length > 1);
  if (long !== undefined) {
    throw new InputError(
      `A server lists only the next token, and the label ${long} may be several tokens. ` +
        `Use letters as labels (--labels A), fewer options, ${WRITTEN}`,
    );
  }
  const text = prompt.kind === "plain" ? prompt.text : prompt.prefill;
  if (labels.some((label) => /\d/.test(label)) && /[^([]$/.test(text)) {
    throw new InputError(
      "A server lists only the next token, and before a number that is usually a space. " +
        `Use numbers in brackets as labels, as in (1), or letters (--labels A), ${WRITTEN}`,
    );
  }
}
