import { uniqueNames } from "../../core/lists.ts";
import { NOISY_FIELD } from "../../engines/report.ts";
import type { RunRecord } from "../run-record.ts";
import { isRecord } from "../verify/diff.ts";

/** The link that a run came from is not a setting, and a changed model name is already listed for the experiment. */
const IGNORED_PATHS = ["environment.reproduces", "environment.models.name"];
const HASH = /^[0-9a-f]{64}$/;

/** What differs between two runs' experiments and environments, one line each. */
export function changedSettings(a: RunRecord, b: RunRecord): string[] {
  const sides = ["in A", "in B"] as const;
  return [
    ...listChanges(a.experiment, b.experiment, sides),
    ...listChanges(a.environment, b.environment, sides, "environment"),
  ];
}

/** Labels for the two values, such as "in A". */
type Sides = readonly [string, string];

/** Where two JSON values differ, one line each. */
export function listChanges(a: unknown, b: unknown, sides: Sides, path = ""): string[] {
  if (JSON.stringify(a) === JSON.stringify(b) || NOISY_FIELD.test(path) || IGNORED_PATHS.includes(path)) return [];
  if (isNamedList(a) && isNamedList(b)) return namedChanges(a, b, sides, path);
  if (!isRecord(a) || !isRecord(b)) return [`${path}: ${shown(a)} ${sides[0]}, ${shown(b)} ${sides[1]}`];
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return [...keys].flatMap((key) => listChanges(a[key], b[key], sides, path ? `${path}.${key}` : key));
}

type Named = Record<string, unknown> & { name: string };

/** Entries are compared by name, so that adding a method does not make all later methods differ. */
function namedChanges(a: readonly Named[], b: readonly Named[], sides: Sides, path: string): string[] {
  const byName = (list: readonly Named[]): Map<string, Named | undefined> =>
    new Map(uniqueNames(list.map(({ name }) => name)).map((name, index) => [name, list[index]]));
  const [ofA, ofB] = [byName(a), byName(b)];
  // Usually one model replaces another, and what else changed with it matters too.
  if (a.length === 1 && b.length === 1 && path !== "methods") return listChanges(a[0], b[0], sides, path);
  return [
    ...listChanges([...ofA.keys()], [...ofB.keys()], sides, path),
    ...[...ofA].flatMap(([name, entry]) =>
      ofB.has(name) ? listChanges(entry, ofB.get(name), sides, `${path}.${name}`) : [],
    ),
  ];
}

function shown(value: unknown): string {
  if (value === undefined) return "absent";
  if (Array.isArray(value)) return `[${value.map(shown).join(", ")}]`;
  if (typeof value !== "string" || /\s/.test(value)) return JSON.stringify(value);
  return HASH.test(value) ? `${value.slice(0, 12)}…` : value;
}

function isNamedList(value: unknown): value is Named[] {
  return Array.isArray(value) && value.every((entry) => isRecord(entry) && typeof entry.name === "string");
}
