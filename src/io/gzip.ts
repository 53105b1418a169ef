import { joinBytes } from "../core/join-bytes.ts";
import { withDamagedFileError } from "./damaged-file.ts";
import type { LimitCounter } from "./limit-counter.ts";

/** Input is fed in small pieces: a browser inflates a whole piece at once, and it can grow a thousandfold. */
const PIECE_BYTES = 32 * 1024;

/** Collects what `fill` writes. Bytes are counted as they arrive, since a file can understate its size. */
export async function collectBytes(
  fill: (sink: WritableStream<Uint8Array>) => Promise<unknown>,
  unpacked: LimitCounter,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const write = (chunk: Uint8Array): void => {
    unpacked(chunk.length);
    chunks.push(chunk);
  };
  await fill(new WritableStream({ write }));
  return joinBytes(chunks);
}

export function gunzip(bytes: Uint8Array, unpacked: LimitCounter): Promise<Uint8Array> {
  return collectBytes((sink) => gunzipTo(bytes, sink), unpacked);
}

export function gunzipTo(bytes: Uint8Array, sink: WritableStream<Uint8Array>): Promise<void> {
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= bytes.length) controller.close();
      else controller.enqueue(bytes.slice(offset, (offset += PIECE_BYTES)));
    },
  });
  return withDamagedFileError("gzip file", () => pieces.pipeThrough(new DecompressionStream("gzip")).pipeTo(sink));
}
