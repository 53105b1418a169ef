import { isCatalogueAddress } from "./catalogue.ts";
import { isSourceAddress } from "./swe-mc/repositories.ts";

/** Whether Winnow's own server downloads this file for the page. It must not become a general proxy. */
export function isRelayedDataset(url: string): boolean {
  return url.startsWith("https://") && (isCatalogueAddress(url) || isSourceAddress(url));
}
