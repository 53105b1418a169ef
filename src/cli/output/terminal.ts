// Prompts, and escaping of all output, because names and questions may be untrusted text.
import { createInterface } from "node:readline/promises";
import { StringDecoder } from "node:string_decoder";

/** Every control character but a tab and a line's end. */
const CONTROLS = /(?![\t\n]|\r\n|\r$)\p{Cc}/gu;
/** Bidirectional controls can disguise text on a terminal. In a file they are needed for right-to-left writing. */
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;
const ERASE_LINE = "\r\u001b[K";

const writeRaw = process.stderr.write.bind(process.stderr);

export interface Prompter {
  tell: (text: string) => void;
  /** Null if the command is not interactive. */
  ask: ((question: string) => Promise<string>) | null;
}

/** Makes the stream write control characters as escapes such as `\u001b`. JSON still parses to the same value. */
export function escapeOutput(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (text: string, ...rest: unknown[]) => boolean;
  const decoder = new StringDecoder();
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const text = decoder.write(chunk).replace(CONTROLS, escapeCharacter);
    return write(stream.isTTY ? text.replace(BIDI_CONTROLS, escapeCharacter) : text, ...rest);
  };
}

/** Erases the current line of standard error. This is the only escape code that the command sends. */
export function eraseLine(): void {
  writeRaw(ERASE_LINE);
}

export function terminalPrompter(): Prompter {
  async function ask(question: string): Promise<string> {
    // The terminal edits the line itself, so no escape code is needed.
    const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    // Ctrl-D counts as no.
    const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
    return Promise.race([lines.question(question).catch(() => ""), closed]).finally(() => lines.close());
  }
  return { tell: (text) => console.error(text), ask: process.stdin.isTTY && process.stderr.isTTY ? ask : null };
}

export function isYes(answer: string): boolean {
  return /^y(es)?$/i.test(answer.trim());
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
