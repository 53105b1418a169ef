import type { Value } from "../shapes/cells/values.ts";
import { MAX_DEPTH, MAX_ROWS } from "./limits.ts";

const OPENING = /^\s*([[{(]|(np\.)?array\()/;
const STRING = /u?('[^'\\]*(?:\\[^][^'\\]*)*'|"[^"\\]*(?:\\[^][^"\\]*)*")/y;
const NUMBER = /[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?(?![\w.+-])|-?inf(?:inity)?\b/iy;
const WORD = /(?:np\.)?(true|false|none|null|nan)_?\b/iy;
const WRAPPER = /(?:(?:np\.)?array|list|np\.(?:str_|u?int\d+|float\d+))\(/y;
const WRAPPER_END = /(?:,\s*(?:dtype=[\w'"<>|]+|shape=\([\d, ]*\))\s*)*\)/y;
const SPACE = /\s*/y;

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[nrtbf\\'"/])/g;
const CONTROL_CHARACTERS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/**
 * Parses a list or map written as JSON, or as Python or NumPy prints it. Returns undefined for any other text, for a
 * map with a duplicate key, and for nesting past the limit.
 */
export function parseLiteral(text: string): Value | undefined {
  if (!OPENING.test(text)) return undefined;
  const reader = new LiteralReader(text);
  const value = reader.value(1);
  return reader.isAtEnd() && typeof value === "object" && value !== null ? value : undefined;
}

/** Returns undefined on failure and does not throw, because most cells are ordinary text. */
class LiteralReader {
  readonly #text: string;
  #position = 0;
  #values = 0;

  constructor(text: string) {
    this.#text = text;
  }

  isAtEnd(): boolean {
    this.#skipSpace();
    return this.#position === this.#text.length;
  }

  value(depth: number): Value | undefined {
    if (++this.#values > MAX_ROWS) return undefined;
    if (depth <= MAX_DEPTH) {
      if (this.#take("[")) return this.#list("]", depth);
      if (this.#take("(")) return this.#list(")", depth);
      if (this.#take("{")) return this.#map(depth);
      if (this.#match(WRAPPER)) {
        const wrapped = this.value(depth + 1);
        return this.#match(WRAPPER_END) ? wrapped : undefined;
      }
    }
    const string = this.#match(STRING)?.[1];
    if (string !== undefined) return unescapeString(string.slice(1, -1));
    const word = this.#match(WORD)?.[1]?.toLowerCase();
    if (word === undefined) return this.#match(NUMBER)?.[0];
    return word === "true" || word === "false" ? word === "true" : null;
  }

  #list(closing: string, depth: number): Value[] | undefined {
    const list: Value[] = [];
    let commas = 0;
    while (!this.#take(closing)) {
      const value = this.value(depth + 1);
      if (value === undefined) return undefined;
      list.push(value);
      const spaced = /\s/.test(this.#text.charAt(this.#position));
      if (this.#take(",")) commas++;
      else if (!spaced && this.#text[this.#position] !== closing) return undefined;
    }
    // NumPy prints lists without commas. Parentheses without a comma, as in "(1)", are not a tuple.
    if (commas === 0) return closing === "]" ? list : undefined;
    return commas >= list.length - 1 ? list : undefined;
  }

  #map(depth: number): Map<string, Value> | undefined {
    const map = new Map<string, Value>();
    while (!this.#take("}")) {
      const key = this.value(depth + 1);
      if (typeof key !== "string" || map.has(key) || !this.#take(":")) return undefined;
      const value = this.value(depth + 1);
      if (value === undefined) return undefined;
      map.set(key, value);
      if (!this.#take(",")) return this.#take("}") ? map : undefined;
    }
    return map;
  }

  #take(mark: string): boolean {
    this.#skipSpace();
    const found = this.#text[this.#position] === mark;
    if (found) this.#position++;
    return found;
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    this.#skipSpace();
    pattern.lastIndex = this.#position;
    const match = pattern.exec(this.#text);
    if (match) this.#position = pattern.lastIndex;
    return match;
  }

  #skipSpace(): void {
    SPACE.lastIndex = this.#position;
    SPACE.test(this.#text);
    this.#position = SPACE.lastIndex;
  }
}

/** As in Python, an unknown escape keeps its backslash. */
function unescapeString(text: string): string {
  return text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (CONTROL_CHARACTERS[code] ?? code),
  );
}
