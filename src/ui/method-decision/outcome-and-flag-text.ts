import type { Flag, Outcome } from "../../core/item.ts";

export const OUTCOME_TEXT: Record<Outcome, string> = {
  answered: "Answered",
  "too-long": "Too long",
  "too-many-options": "Too many options",
  unparsed: "No clear answer",
  failed: "Failed",
};

export const FLAG_TEXT: Record<Flag, string> = {
  tie: "An exact tie was settled by a draw.",
  "near-tie": "A choice hung on less than the noise in the model's logits, so another run may decide differently.",
  "tied-vote": "The vote was tied, and the higher mean probability settled it.",
  unreliable: "A prompt was computed in pieces, which this GPU may get wrong.",
  "max-tokens": "The model's writing was cut short by the token limit.",
  "missing-label": "The server did not list every letter among its likeliest tokens.",
  unranked: "Several letters were missing, so the one to drop was drawn from among them.",
};
