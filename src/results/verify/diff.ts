/** JavaScript engines may differ in the last bits of a logarithm or a power. */
const TOLERANCE = 1e-9;
const MAX_SHOWN = 120;

/** Describes each place where `actual` differs from `expected`. Keys that only `actual` has are ignored. */
export function diff(actual: unknown, expected: unknown, path: string): string[] {
  if (actual === expected) return [];
  if (typeof actual === "number" && typeof expected === "number" && Math.abs(actual - expected) <= TOLERANCE) return [];
  if (Array.isArray(actual) && Array.isArray(expected)) {
    if (actual.length === expected.length) {
      return expected.flatMap((value, index) => diff(actual[index], value, `${path}[${index}]`));
    }
    if (expected.some(isRecord))
      return [`${path} has a length of ${actual.length}, but should have ${expected.length}.`];
  }
  if (isRecord(actual) && isRecord(expected)) {
    return Object.entries(expected).flatMap(([key, value]) => diff(actual[key], value, path ? `${path}.${key}` : key));
  }
  return [`${path} is ${shown(actual, "missing")}, but should be ${shown(expected, "absent")}.`];
}

function shown(value: unknown, ifNone: string): string {
  if (value === undefined) return ifNone;
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
