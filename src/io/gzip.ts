import { unlessDamaged } from "./damaged-file.ts";
import type { Meter } from "./limit-counter.ts";

/** A browser unpacks all of a piece before handing any on, and a piece can grow a thousandfold. */
const PIECE = 32 * 1024;

/** All that `fill` writes. Bytes are counted as they come, since a file can understate its size. */
export async function collect(
  fill: (sink: WritableStream<Uint8Array>) => Promise<unknown>,
  unpacked: Meter,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  await fill(
    new WritableStream({
      write(chunk) {
        unpacked(chunk.length);
        chunks.push(chunk);
      },
    }),
  );
  return joinBytes(chunks);
}

export function joinBytes(chunks: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(chunks.reduce((total, { length }) => total + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

export function gunzip(bytes: Uint8Array, unpacked: Meter): Promise<Uint8Array> {
  return collect((sink) => gunzipTo(bytes, sink), unpacked);
}

export function gunzipTo(bytes: Uint8Array, sink: WritableStream<Uint8Array>): Promise<void> {
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= bytes.length) controller.close();
      else controller.enqueue(bytes.slice(offset, (offset += PIECE)));
    },
  });
  return unlessDamaged("gzip file", () => pieces.pipeThrough(new DecompressionStream("gzip")).pipeTo(sink));
}
