// Identifies a file's format from its content, and names the formats that Winnow does not read.
import { InputError } from "../../core/errors.ts";

export const SAVE_AS_ADVICE = "Save the questions as CSV, JSON Lines, Parquet or xlsx.";

type Format = "gzip" | "zip" | "tar" | "parquet" | "text";

/** Magic bytes, written one character for each byte. */
const FORMATS: [Format, offset: number, signature: string][] = [
  ["gzip", 0, "\x1f\x8b"],
  ["zip", 0, "PK\x03\x04"],
  ["zip", 0, "PK\x05\x06"],
  ["parquet", 0, "PAR1\x15"],
  ["tar", 257, "ustar\0"],
  ["tar", 257, "ustar  \0"],
];

const UNREADABLE: [signatures: string[], reason: string][] = [
  [
    ["\xd0\xcf\x11\xe0"],
    "it is an old .xls workbook, a password-protected one or another Office file. Save it as .xlsx with no password, or as CSV.",
  ],
  [["%PDF-"], `it is a PDF. ${SAVE_AS_ADVICE}`],
  [["{\\rtf"], `it is a Rich Text document. ${SAVE_AS_ADVICE}`],
  [["ARROW1", "FEA1", "\xff\xff\xff\xff"], "it is an Arrow file. Save it as Parquet, for example with to_parquet()."],
  [["SQLite format 3"], `it is an SQLite database. ${SAVE_AS_ADVICE}`],
  [["\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"], `it is a Python pickle. ${SAVE_AS_ADVICE}`],
  [["\x89PNG", "\xff\xd8\xff", "GIF87a", "GIF89a"], `it is an image. ${SAVE_AS_ADVICE}`],
  [["\xff\xfe\0\0", "\0\0\xfe\xff"], "it is UTF-32 text. Save it as UTF-8."],
  [
    ["7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh91AY"],
    "it is packed with 7-Zip, RAR, xz, Zstandard or bzip2. Unpack it first, or pack it with gzip or zip.",
  ],
];

const UNREADABLE_TEXT: [RegExp, reason: string][] = [
  [
    /^version https:\/\/git-lfs\./,
    'it is a Git LFS pointer, not the data. Run "git lfs pull", or download the file from its page.',
  ],
  [
    /^(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|meta|script|title)[\s>]/i,
    "it is an HTML web page, not data. Open it in a browser, and download the file itself.",
  ],
  [/^<\?xml\s/, `it is XML. ${SAVE_AS_ADVICE}`],
];

function hasSignature(bytes: Uint8Array, offset: number, signature: string): boolean {
  return String.fromCharCode(...bytes.subarray(offset, offset + signature.length)) === signature;
}

/** Throws for a format that is recognised but not supported. */
export function detectFormat(bytes: Uint8Array): Format {
  // In a Parquet file with no rows, the byte after `PAR1` varies, so the trailing `PAR1` is checked too.
  if (hasSignature(bytes, 0, "PAR1") && hasSignature(bytes, bytes.length - 4, "PAR1")) return "parquet";
  const known = FORMATS.find(([, offset, signature]) => hasSignature(bytes, offset, signature));
  if (known) return known[0];
  for (const [signatures, reason] of UNREADABLE) {
    if (signatures.some((signature) => hasSignature(bytes, 0, signature))) throw new InputError(reason);
  }
  return "text";
}

/** Throws if decoded text is clearly not a table, such as a web page. */
export function checkIsData(text: string): void {
  const start = text.trimStart().slice(0, 4096);
  if (start === "") throw new InputError("it is empty.");
  for (const [pattern, reason] of UNREADABLE_TEXT) if (pattern.test(start)) throw new InputError(reason);
  // A tenth of random bytes are control characters. Pasted text may hold a stray few.
  const controls = start.match(/[^\P{Cc}\s\x7f-\x9f]/gu)?.length ?? 0;
  if (controls > 2 + start.length / 50)
    throw new InputError(`it is a binary file of an unknown kind. ${SAVE_AS_ADVICE}`);
}
