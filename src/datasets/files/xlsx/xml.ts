import { Parser } from "saxen";
import { decodeText } from "../../../io/decode-text.ts";

/** Names have no namespace prefix, since prefixes differ between programs. */
export interface XmlVisitor {
  open?: (name: string, attribute: (name: string) => string | undefined) => void;
  text?: (text: string) => void;
  close?: (name: string) => void;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Does nothing for an optional part that the workbook lacks. */
export function visitXml(bytes: Uint8Array | undefined, { open, text, close }: XmlVisitor): void {
  if (!bytes) return;
  new Parser()
    .on("openTag", (name, attributes) =>
      open?.(localName(name), (wanted) => {
        const all = attributes();
        const value = all[wanted] ?? all[Object.keys(all).find((key) => key.endsWith(`:${wanted}`)) ?? ""];
        return value === undefined ? undefined : decodeEntities(value);
      }),
    )
    .on("text", (raw) => text?.(decodeEntities(raw)))
    .on("cdata", (raw) => text?.(raw))
    .on("closeTag", (name) => close?.(localName(name)))
    .parse(decodeText(bytes, "utf-8").text);
}

/** saxen's own decoder cuts a character above U+FFFF, such as an emoji, to 16 bits. */
function decodeEntities(raw: string): string {
  if (!raw.includes("&")) return raw;
  return raw.replace(/&(#x[\da-fA-F]+|#\d+|amp|lt|gt|quot|apos);/g, (_, name: string) => {
    return ENTITIES[name] ?? String.fromCodePoint(Number(`0${name.slice(1)}`));
  });
}
