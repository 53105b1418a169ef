// How an item can end, and what it can be flagged with.
export const OUTCOMES = ["answered", "too-long", "too-many-options", "unparsed", "failed"] as const;

/**
 * - `tie`: an exact tie was settled by a seeded draw.
 * - `near-tie`: a choice depended on a gap smaller than the noise in the model's logits.
 * - `tied-vote`: a vote was settled by summed probability.
 * - `unreliable`: a prompt was computed in pieces on a GPU where that is, or may be, wrong.
 * - `max-tokens`: a chain of thought or a written reply was cut short.
 * - `missing-label`: a server did not list a label among its likeliest tokens.
 * - `unranked`: the least probable option was one of several with missing labels, and was drawn from among them.
 */
export const FLAGS = ["tie", "near-tie", "tied-vote", "unreliable", "max-tokens", "missing-label", "unranked"] as const;
