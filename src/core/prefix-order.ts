import type { Request } from "./model.ts";

/** The requests' indices, sorted so that prompts with a common prefix are adjacent. */
export function inPrefixOrder(requests: readonly Request[]): number[] {
  return requests
    .map(({ prompt }, index) => ({ text: JSON.stringify(prompt), index }))
    .sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text))
    .map(({ index }) => index);
}
