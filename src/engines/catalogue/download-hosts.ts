// Whom a model is downloaded from, and how much, as far as its name tells.
import type { ModelEntry } from "./model-entry.ts";
import { HUB, parseCustomSource } from "../custom-source.ts";

/** Where WebLLM's configs and libraries are, which weights with no library of their own are matched with. */
const OFFICIAL = [HUB, "https://raw.githubusercontent.com"];

/** Every origin but the page's own that may be asked for its files. Hugging Face passes large ones on to its CDN. */
export function downloadOrigins({ name, family, folder, libraries }: ModelEntry): string[] {
  const source = family === "custom" ? parseCustomSource(name) : null;
  const isMatched = source !== null || libraries.length === 0;
  const addresses = [
    source?.kind === "address" ? source.address : source ? HUB : folder,
    ...(isMatched ? OFFICIAL : libraries),
  ];
  return [...new Set(addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address).origin))];
}
