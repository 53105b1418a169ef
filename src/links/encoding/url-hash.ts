// A link's outer form: `#/link/VERSION/LENGTH/DATA`, where DATA is gzipped JSON in base64url.
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";
import { refuseNewer } from "../../experiment/validation.ts";
import { gunzip } from "../../io/gzip.ts";
import type { JsonText } from "../../io/large-json.ts";
import { limitCounter } from "../../io/limit-counter.ts";
import { percentDecode } from "../../site/percent-encoded-links.ts";
import { abbreviate, expandAbbreviations } from "./abbreviations.ts";

const LINK_VERSION = 2;
/** The limit on DATA. With its address, a link then fits a command line on Windows. */
const MAX_LENGTH = 30_000;
const MAX_UNPACKED = 500_000;

const START = /#\/?link\//;
/** What mail and chat programs insert into a long URL: line breaks, quoting, escapes and soft breaks. */
const INSERTED = /[\s>\\\u00ad\u200b]/g;
const ASK_AGAIN = "Ask its sender for it again, as a text file if need be, or for the run file.";

/** Returns the link's hash, or null if the value is too large for a link. */
export async function pack(value: object): Promise<string | null> {
  const json = JSON.stringify(value);
  const plain = new Blob([abbreviate(json)]);
  if (Math.max(json.length, plain.size) > MAX_UNPACKED) return null;
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  // Gzip ends with a zero byte here, so a link ends with "A", never with punctuation that a chat program would drop.
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return data.length > MAX_LENGTH ? null : formatHash(LINK_VERSION, data);
}

export function looksLikeLink(text: string): boolean {
  return START.test(percentDecode(text));
}

/** Whether a file's text is a link. A run file is not, though it may name the link that it reproduces. */
export function isSavedLink(text: JsonText): text is string {
  return typeof text === "string" && !text.trimStart().startsWith("{") && looksLikeLink(text);
}

/** Extracts the link's hash from pasted text. The link's origin is ignored. */
export function findLink(pasted: string): string {
  const text = percentDecode(pasted).replace(INSERTED, "");
  const start = START.exec(text);
  if (!start) throw new InputError('That is not a link to a Winnow run: it has no "#/link/" in it.');
  const [, version, length, data = ""] =
    /^(?:(\d{1,6})\/(?:(\d{1,9})\/([\w-]*))?)?/.exec(text.slice(start.index + start[0].length)) ?? [];
  if (version !== undefined) refuseNewer({ version: Number(version) }, "link", LINK_VERSION);
  if (!(Number(version) >= 1) || length === undefined)
    throw new InputError(`This link is cut off or damaged at its start. ${ASK_AGAIN}`);
  if (Number(length) > MAX_LENGTH)
    throw new InputError(`This link is longer than the limit of ${counted(MAX_LENGTH, "character")}.`);
  if (data.length < Number(length)) {
    const missing = counted(Number(length) - data.length, "character");
    throw new InputError(`This link is cut off: it breaks off ${missing} before its end. ${ASK_AGAIN}`);
  }
  return formatHash(Number(version), data.slice(0, Number(length)));
}

/** `hash` must come from `findLink`. */
export function linkVersion(hash: string): number {
  return Number(hash.split("/")[2]);
}

/** `hash` must come from `findLink`. */
export async function unpack(hash: string): Promise<unknown> {
  const checkUnpacked = (size: number): void => {
    if (size > MAX_UNPACKED)
      throw new TooLarge(`This link unpacks to more than the limit of ${MAX_UNPACKED / 1000} KB.`);
  };
  try {
    const binary = atob(hash.replace(/^.*\//, "").replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = await gunzip(
      Uint8Array.from(binary, (character) => character.charCodeAt(0)),
      limitCounter(checkUnpacked),
    );
    return JSON.parse(expandAbbreviations(new TextDecoder().decode(bytes), limitCounter(checkUnpacked)));
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    throw new InputError(`This link is damaged: some of it was changed on the way. ${ASK_AGAIN}`);
  }
}

class TooLarge extends InputError {}

function formatHash(version: number, data: string): string {
  return `#/link/${version}/${data.length}/${data}`;
}
