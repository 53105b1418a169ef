// The flags for running a link, and for the link that is printed after every run.
import { Option } from "commander";
import { messageOf } from "../../core/errors.ts";
import type { SharingOptions, CreatedLink } from "../../links/make-link.ts";
import { publicAddress } from "../../links/public-address.ts";
import { DEFAULT_PORT } from "../commands/serve.ts";

export interface LinkFlags {
  yes?: boolean;
  unpin?: boolean;
  publicAddress?: string;
  linkQuestions?: boolean;
  linkAddresses?: boolean;
}

export const LINK_FLAGS: readonly string[] = ["yes", "unpin", "publicAddress", "linkQuestions", "linkAddresses"];

export function linkOptions(): Option[] {
  return [
    new Option(
      "--yes",
      "do not ask before downloading what a link needs, running a link's or run file's code, using a file's server, or sending a key over plain http",
    ),
    new Option("--unpin", "run a link even if its model's files have changed since it was made"),
    new Option("--public-address <url>", `the Winnow page that links point to (default: ${LOCAL_PAGE})`)
      .env("WINNOW_PUBLIC_ADDRESS")
      .argParser((typed) => publicAddress(typed || LOCAL_PAGE)),
    new Option("--link-questions", "put your own questions and listed classes in the link, if they fit"),
    new Option(
      "--link-addresses",
      "put your server's address, its model's path and any address of questions that holds an access token in the link",
    ),
  ].map((option) => option.helpGroup("Links:"));
}

const LOCAL_PAGE = `http://localhost:${DEFAULT_PORT}/`;

/** Returns the lines to print. A link that cannot be made is only a note, because the run itself succeeded. */
export async function formatLink(
  flags: LinkFlags,
  make: (allowed: SharingOptions) => Promise<CreatedLink>,
): Promise<string[]> {
  const { linkQuestions: questions = false, linkAddresses: addresses = false, publicAddress = LOCAL_PAGE } = flags;
  try {
    const { hash, inside, left, hasPrivateAddresses, progress, notes } = await make({ questions, addresses });
    const remarks = [
      progress,
      ...notes,
      inside.length > 0 && `Whoever has the link can read all of ${inside.join(" and ")}, with the answers.`,
      left.length > 0 && `The link names ${left.join(" and ")} by a hash, and a visitor is asked for the file.`,
      left.length > 0 && !questions && "--link-questions puts a small set inside it.",
      hasPrivateAddresses &&
        !addresses &&
        "It leaves out an address or a path that may be private, unless you give --link-addresses.",
    ].filter(Boolean);
    return [...(remarks.length > 0 ? [`Note: ${remarks.join(" ")}`] : []), `Link: ${publicAddress}${hash}`];
  } catch (error) {
    return [`Note: there is no link. ${messageOf(error)}`];
  }
}
