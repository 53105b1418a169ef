/** JavaScript engines may differ in the last bits of a logarithm or a power. */
const TOLERANCE = 1e-9;
const MAX_SHOWN = 120;

/** Describes each place where `actual` differs from `expected`. Keys that only `actual` has are ignored. */
export function diff(claimed: unknown, expected: unknown, path: string): string[] {
  if (claimed === expected) return [];
  if (typeof claimed === "number" && typeof expected === "number" && Math.abs(claimed - expected) <= TOLERANCE)
    return [];
  if (Array.isArray(claimed) && Array.isArray(expected)) {
    if (claimed.length === expected.length) {
      return expected.flatMap((value, index) => diff(claimed[index], value, `${path}[${index}]`));
    }
    if (expected.some(isRecord))
      return [`${path} has a length of ${claimed.length}, but should have ${expected.length}.`];
  }
  if (isRecord(claimed) && isRecord(expected)) {
    return Object.entries(expected).flatMap(([key, value]) => diff(claimed[key], value, path ? `${path}.${key}` : key));
  }
  return [`${path} is ${shown(claimed, "missing")}, but should be ${shown(expected, "absent")}.`];
}

function shown(value: unknown, ifNone: string): string {
  if (value === undefined) return ifNone;
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
