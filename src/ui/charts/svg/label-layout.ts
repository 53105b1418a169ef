// Positions labels and ticks so that they do not overlap.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const GAP = 8;
export const LINE = 13;
/** Half the side of the square around a symbol that labels must avoid. */
const CLEARANCE = 5;

/** A point, the ends of its vertical interval, and the width of its label. */
export interface LabelledPoint {
  x: number;
  y: number;
  top: number;
  bottom: number;
  width: number;
}

/** For each point, a label box inside the frame that overlaps nothing else, or null if there is no room. */
export function placeLabels(points: readonly LabelledPoint[], frame: Box): (Box | null)[] {
  const taken = points.flatMap(({ x, y, top, bottom }): Box[] => [
    { x: x - CLEARANCE, y: y - CLEARANCE, width: 2 * CLEARANCE, height: 2 * CLEARANCE },
    { x: x - 1, y: top, width: 2, height: bottom - top },
  ]);
  return points.map(({ x, y, top, bottom, width }) => {
    const centred = Math.max(frame.x, Math.min(x - width / 2, frame.x + frame.width - width));
    const candidates = [
      { x: x + GAP, y: y - LINE / 2 },
      { x: centred, y: top - LINE - 2 },
      { x: centred, y: bottom + 2 },
      { x: x - GAP - width, y: y - LINE / 2 },
    ].map((corner) => ({ ...corner, width, height: LINE }));
    const free = candidates.find((box) => contains(frame, box) && !taken.some((other) => overlap(box, other)));
    if (free) taken.push({ ...free, x: free.x - CLEARANCE, width: width + 2 * CLEARANCE });
    return free ?? null;
  });
}

/** Moves y positions until they are a line apart and none is below `floor`, keeping their order. */
export function spreadLabels(wanted: readonly number[], floor: number): number[] {
  const order = wanted.map((y, index) => ({ y, index })).sort((a, b) => a.y - b.y);
  let last = -Infinity;
  for (const label of order) last = label.y = Math.max(label.y, last + LINE);
  last = floor + LINE;
  for (const label of order.toReversed()) last = label.y = Math.min(label.y, last - LINE);
  return order.sort((a, b) => a.index - b.index).map(({ y }) => y);
}

/** Drops ticks until the rest are at least `gap` apart. Evenly spaced ticks stay evenly spaced. */
export function thinTicks<Tick extends { value: number }>(ticks: readonly Tick[], gap: number): Tick[] {
  const kept: Tick[] = [];
  for (const tick of ticks) if (tick.value - (kept.at(-1)?.value ?? -Infinity) >= gap) kept.push(tick);
  return kept;
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function contains(frame: Box, { x, y, width, height }: Box): boolean {
  return x >= frame.x && y >= frame.y && x + width <= frame.x + frame.width && y + height <= frame.y + frame.height;
}
