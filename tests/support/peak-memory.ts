import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const INTERVAL_MS = 250;

/** A process may end while it is read. */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(error.code)) return otherwise;
    throw error;
  }
}

function withDescendants(pid) {
  const childrenOf = (thread) => unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8"), "");
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`), []);
  return [pid, ...threads.flatMap((thread) => childrenOf(thread).match(/\d+/g) ?? []).flatMap(withDescendants)];
}

function proportionalSetSize(pid) {
  const totals = unlessGone(() => readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"), "");
  return 1024 * Number(/^Pss: +(\d+) kB/m.exec(totals)?.[1] ?? 0);
}

/** The most that a process and its descendants hold at once until `ended`, with shared pages counted once. Linux only. */
export async function peakMemory(pid, ended) {
  let peak = { bytes: 0, processes: 0 };
  const hasEnded = ended.then(() => true);
  do {
    const sizes = withDescendants(pid).map(proportionalSetSize).filter(Boolean);
    const bytes = sizes.reduce((total, size) => total + size, 0);
    if (bytes > peak.bytes) peak = { bytes, processes: sizes.length };
  } while (!(await Promise.race([hasEnded, setTimeout(INTERVAL_MS, false)])));
  return peak;
}
