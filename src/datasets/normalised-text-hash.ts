const [UNKNOWN, SPACE, PUNCTUATION, HYPHEN, QUOTE, DIGIT, OTHER] = [0, 1, 2, 3, 4, 5, 6];
const PLAIN_HYPHEN = "-".charCodeAt(0);

/** Each character's kind by UTF-16 code unit, filled lazily. Normalising with a regex is much slower. */
const kinds = new Uint8Array(2 ** 16);

/**
 * A hash that ignores case, spaces and punctuation. Arithmetic signs count, and so does punctuation before a digit:
 * "1.5" is not "15". The hash has 45 bits, so that sums of hashes are exact.
 */
export function textHash(given: string): number {
  const text = given.toLowerCase();
  // An option can be nothing but punctuation.
  return hashOf(text, true) ?? hashOf(text, false) ?? 0;
}

function hashOf(text: string, skipsPunctuation: boolean): number | undefined {
  let [low, high, length] = [1, 2, 0];
  for (let index = 0; index < text.length; index++) {
    const kind = kindAt(text, index);
    if (kind === SPACE || (skipsPunctuation && kind === QUOTE)) continue;
    if (skipsPunctuation && kind === PUNCTUATION && kindAt(text, index + 1) !== DIGIT) continue;
    if (skipsPunctuation && kind === HYPHEN && joinsWords(text, index)) continue;
    const code = kind === HYPHEN ? PLAIN_HYPHEN : text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0xc2b2ae35);
    high ^= high >>> 13;
    length++;
  }
  return length === 0 ? undefined : (high >>> 19) * 2 ** 32 + (low >>> 0);
}

/** As in "well-known", and not in "x - y". */
function joinsWords(text: string, index: number): boolean {
  return /\p{L}{2}\s?$/u.test(text.slice(Math.max(0, index - 3), index)) && kindAt(text, index + 1) !== DIGIT;
}

function kindAt(text: string, index: number): number {
  if (index >= text.length) return SPACE;
  const code = text.charCodeAt(index);
  const known = kinds[code] ?? UNKNOWN;
  return known === UNKNOWN ? (kinds[code] = kindOf(text.charAt(index))) : known;
}

function kindOf(character: string): number {
  if (/\s/.test(character)) return SPACE;
  if (/\d/.test(character)) return DIGIT;
  if (/\p{Quotation_Mark}/u.test(character)) return QUOTE;
  if (/\p{Pd}/u.test(character)) return HYPHEN;
  return /(?![%*/#&])\p{P}/u.test(character) ? PUNCTUATION : OTHER;
}
