// The command makes a run's requests to servers itself, so that the browser never has the API key.
import { wrap } from "comlink";
import type { HttpResult, Operation, Send } from "./send-request.ts";

/** The channel on which a run's worker hands its requests to the page that the command drives. */
export const FORWARDING_CHANNEL = "winnow-endpoint";

/** Has the command make one request, to an endpoint that the command was given. */
export type Forward = (endpoint: string, operation: Operation, body?: object) => Promise<HttpResult>;

/** An aborted request is left to end in the command, which applies the timeout. */
export function sendThroughCommand(endpoint: string): Send {
  const forward = wrap<Forward>(new BroadcastChannel(FORWARDING_CHANNEL));
  return (operation, body, signal) =>
    new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason as Error);
      signal?.addEventListener("abort", abort);
      void forward(endpoint, operation, body)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", abort));
    });
}
