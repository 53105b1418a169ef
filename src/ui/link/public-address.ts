// The base address of shared links, which the user can set. It is saved in localStorage.
import { signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import { isLocal } from "../../engines/servers/access.ts";
import { publicAddress } from "../../links/public-address.ts";
import { tryStorage } from "../state/try-storage.ts";

const KEY = "winnow-public-address";

/** As typed. Empty means this page's address. */
export const typedAddress = signal(tryStorage(() => localStorage.getItem(KEY)) ?? "");

export function setAddress(typed: string): void {
  typedAddress.value = typed;
  // If storage is blocked, the address lasts until the page is closed.
  tryStorage(() => localStorage.setItem(KEY, typed));
}

export function pageAddress(): string {
  return location.origin + location.pathname;
}

/** `address` is null while the typed text is not a valid address. */
export function linkBaseAddress(): { address: string | null; remark: string } {
  try {
    const address = typedAddress.value.trim() === "" ? pageAddress() : publicAddress(typedAddress.value);
    const remark =
      'That address opens only on this computer. Others can paste the link into "Open a link" on any Winnow page.';
    return { address, remark: isLocal(address) ? remark : "" };
  } catch (error) {
    return { address: null, remark: messageOf(error) };
  }
}
