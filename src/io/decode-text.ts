// Turns a user's file into text. The two libraries are large, so import this module on demand.
import iconv, { type DecoderStream } from "iconv-lite";
import { chardet } from "jschardet";
import { InputError } from "../core/errors.ts";

/** jschardet's names for text that starts with a byte order mark. */
const HAS_BOM = /^utf-(8-sig|16)$/i;

/** `given` replaces detection, but not a byte order mark. `notes` tell the user of a guess or of invalid bytes. */
export function decodeText(bytes: Uint8Array, given?: string): { text: string; notes: string[] } {
  const start = detectEncoding(bytes.subarray(0, 4));
  const encoding = start.hasBom ? start.encoding : (given ?? detectEncoding(bytes).encoding);
  if (!iconv.encodingExists(encoding))
    throw new InputError(`"${given}" is not a known encoding. Give a name such as windows-1252 or gbk (--encoding).`);
  const guess = `The file is not UTF-8, and was read as ${encoding}. If letters look wrong, choose its encoding (--encoding).`;
  const notes = given !== undefined || start.hasBom || encoding === "UTF-8" ? [] : [guess];
  try {
    return { text: iconv.decode(bytes, encoding, { fatal: true }), notes };
  } catch {
    const text = iconv.decode(bytes, encoding);
    const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
    const invalid = `Some bytes are not valid ${encoding} and were read as \uFFFD, first on line ${line}. Mend them, or choose the encoding (--encoding).`;
    return { text, notes: [...notes, invalid] };
  }
}

/** For a UTF-8 or UTF-16 file that may be too long for one string. One chunk is no evidence for other encodings. */
export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  let decoder: DecoderStream | undefined;
  for await (const chunk of chunks) {
    decoder ??= iconv.getDecoder(/^utf-16.*/i.exec(detectEncoding(chunk).encoding)?.[0] ?? "UTF-8");
    yield decoder.write(chunk);
  }
}

function detectEncoding(bytes: Uint8Array): { encoding: string; hasBom: boolean } {
  // By default jschardet stops after 200 KB. It names no encoding for bytes that look binary.
  const name = chardet.detect(bytes, { maxBytes: bytes.length || 1 }).encoding ?? "";
  // jschardet's "UTF-16" covers both byte orders, but iconv-lite's is always little-endian.
  if (name === "UTF-16" && bytes[0] === 0xfe) return { encoding: "UTF-16BE", hasBom: true };
  const isOther = !/^(ascii|utf-8)$/.test(name) && iconv.encodingExists(name);
  return { encoding: isOther ? name : "UTF-8", hasBom: HAS_BOM.test(name) };
}
