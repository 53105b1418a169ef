import { CATALOGUE } from "./catalogue.ts";
import { isSourceAddress } from "./swe-mc/repositories.ts";

/** Whether Winnow's own server downloads this file for the page. It must not become a general proxy. */
export function isRelayedDataset(url: string): boolean {
  if (!url.startsWith("https://")) return false;
  const splits = CATALOGUE.flatMap((set) => (set.configs ?? [""]).map(set.splits));
  const mirrors = splits.flatMap((bySplit) => Object.values(bySplit).flat());
  return isSourceAddress(url) || mirrors.some((mirror) => mirror.url === url);
}
