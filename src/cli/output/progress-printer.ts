import type { Progress } from "../../session/progress-text.ts";
import { eraseLine } from "./terminal.ts";

/** The least time between two lines of one stage, when the output is not a terminal. */
const LOG_INTERVAL_MS = 10_000;

/** Rewrites one line on a terminal. Prints an occasional line to a file or a pipe. */
export function createProgressPrinter(): { print: (progress: Progress) => void; end: () => void } {
  const stream = process.stderr;
  let last = { stage: "", time: 0 };

  function show(text: string): void {
    eraseLine();
    stream.write(text.slice(0, Math.max(stream.columns, 40) - 1));
  }

  return {
    print({ stage, text, lines }) {
      if (lines) {
        if (stream.isTTY) show("");
        stream.write(`${lines.join("\n")}\n`);
      } else if (stream.isTTY) {
        show(text);
      } else if (stage !== last.stage || Date.now() - last.time >= LOG_INTERVAL_MS) {
        last = { stage, time: Date.now() };
        stream.write(`${text}\n`);
      }
    },
    end() {
      if (stream.isTTY) show("");
    },
  };
}
