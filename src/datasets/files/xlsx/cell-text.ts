// Renders a cell's stored number or string as a spreadsheet displays it.
import { format, isDateFormat } from "numfmt";
import { visitXml, type XmlVisitor } from "./xml.ts";

/** Days between the starts of Excel's two date systems. */
export const DAYS_TO_1904 = 1462;

/** From ECMA-376, part 1, 18.8.30. Formats 14 and 22 depend on the locale, and are shown as ISO dates. */
const BUILT_IN_FORMATS: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: '"$"#,##0_);("$"#,##0)',
  6: '"$"#,##0_);("$"#,##0)',
  7: '"$"#,##0.00_);("$"#,##0.00)',
  8: '"$"#,##0.00_);("$"#,##0.00)',
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0_);(#,##0)",
  38: "#,##0_);(#,##0)",
  39: "#,##0.00_);(#,##0.00)",
  40: "#,##0.00_);(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};

function builtInFormat(id: number): string {
  // East Asian editions have dates and times of their own.
  if (id >= 32 && id <= 35) return "h:mm:ss";
  if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) return "yyyy-mm-dd";
  return BUILT_IN_FORMATS[id] ?? "General";
}

/** Returns a function that formats a number by style index. `xml` is the workbook's style sheet. */
export function createNumberFormatter(
  xml: Uint8Array | undefined,
  from1904: boolean,
): (value: number, style: number) => string {
  const custom = new Map<number, string>();
  const patterns: string[] = [];
  let list = "";
  visitXml(xml, {
    open(name, attribute) {
      const id = Number(attribute("numFmtId") ?? 0);
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(name)) list = name;
      else if (name === "numFmt" && list === "numFmts") custom.set(id, attribute("formatCode") ?? "General");
      else if (name === "xf" && list === "cellXfs") patterns.push(custom.get(id) ?? builtInFormat(id));
    },
  });
  return (value, style) => showNumber(value, patterns[style] ?? "General", from1904);
}

function showNumber(value: number, pattern: string, from1904: boolean): string {
  // Excel would shorten twelve digits or more to 1.23457E+11, which makes different options the same.
  if (/^(general|@|)$/i.test(pattern)) return Number.isSafeInteger(value) ? String(value) : format("General", value);
  try {
    const isDate = from1904 && isDateFormat(pattern) && !/\[(h+|m+|s+)\]/i.test(pattern);
    return format(pattern, isDate ? value + DAYS_TO_1904 : value, { nbsp: false })
      .replace(/ +/g, " ")
      .trim();
  } catch {
    return format("General", value);
  }
}

const PLAIN = "0123456789+-−=()n";
const SCRIPTS: Record<string, { letters: string; mark: string }> = {
  superscript: { letters: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", mark: "^" },
  subscript: { letters: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ", mark: "_" },
};

/** Collects a rich-text string from XML events, without its phonetic guides. `take` returns the string, and resets. */
export function createTextCollector(): Required<XmlVisitor> & { take: () => string } {
  let [collected, alignment] = ["", ""];
  let [inText, inGuide] = [false, false];
  return {
    open(name, attribute) {
      if (name === "t") inText = true;
      else if (name === "rPh") inGuide = true;
      else if (name === "vertAlign") alignment = attribute("val") ?? "";
    },
    text(text) {
      if (inText && !inGuide) collected += applyScript(text, alignment);
    },
    close(name) {
      if (name === "t") inText = false;
      else if (name === "rPh") inGuide = false;
      else if (name === "r") alignment = "";
    },
    take() {
      const text = unescapeExcelText(collected);
      collected = "";
      return text;
    },
  };
}

/** Keeps superscripts and subscripts visible, so that 10² does not become 102. */
function applyScript(text: string, alignment: string): string {
  const script = SCRIPTS[alignment];
  if (!script || /^(st|nd|rd|th|[^\p{L}\d+−-]*)\s*$/u.test(text)) return text;
  if (/^[\d+−=()n\s-]*$/.test(text)) return text.replace(/\S/g, (plain) => script.letters.charAt(PLAIN.indexOf(plain)));
  return script.mark + (text.length > 1 ? `(${text})` : text);
}

/** Excel writes control characters as `_x000D_`. */
export function unescapeExcelText(text: string): string {
  return text
    .replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}
