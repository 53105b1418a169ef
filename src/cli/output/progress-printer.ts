import type { Progress } from "../../session/progress-text.ts";
import { eraseLine } from "./terminal.ts";

/** How often a log gets a line within one stage. */
const LOG_INTERVAL_MS = 10_000;

/** One line that rewrites itself on a terminal; a line now and then anywhere else. */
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
