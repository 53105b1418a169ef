// One request to an endpoint. This is the only file that sends a key, and nothing that it returns holds one.
import { z } from "zod";
import { messageOf } from "../../core/errors.ts";
import { type Access, DEFAULT_TIMEOUT } from "./access.ts";
import { retryAfterOf } from "./retry-after.ts";
import { answerWithoutKey, validateKey, errorWithoutKey } from "./api-key.ts";

export const OPERATIONS = ["models", "chat/completions", "completions"] as const;
export type Operation = (typeof OPERATIONS)[number];

export interface Failure {
  /** Null where no whole reply came. */
  status: number | null;
  reason: string;
  /** The Retry-After header, in seconds. */
  retryAfter?: number;
}

export type Exchange = { json: unknown } | Failure;

/** Sends a POST, or a GET if there is no body. Rejects only when `signal` aborts. */
export type Send = (operation: Operation, body?: object, signal?: AbortSignal) => Promise<Exchange>;

/** How many characters of a server's error are scanned for the key, and how many are shown. */
const ERROR_TEXT = { read: 20_000, told: 400 };
/** A browser hides a redirect's status, and why it could not connect. */
const REDIRECT = 307;
const UNREACHED_FROM_PAGE = "no connection, or it does not allow this site's requests (CORS)";

export function createSender(
  { endpoint, key: typed, timeout = DEFAULT_TIMEOUT }: Access,
  get: (url: string, init: RequestInit) => Promise<Response> = (url, init) => fetch(url, init),
): Send {
  const key = validateKey(typed);
  const told = (text: string): string => errorWithoutKey(text, key).slice(0, ERROR_TEXT.told);

  return async (operation, body, signal) => {
    const patience = AbortSignal.timeout(Math.ceil(1000 * timeout));
    let response, text;
    try {
      response = await get(`${endpoint}/${operation}`, {
        method: body ? "POST" : "GET",
        headers: {
          ...(body && { "Content-Type": "application/json" }),
          ...(key && { Authorization: `Bearer ${key}` }),
        },
        body: body && JSON.stringify(body),
        // Following a redirect would send the questions, and perhaps the key, to a host that the user did not allow.
        redirect: "manual",
        credentials: "omit",
        cache: "no-store",
        signal: AbortSignal.any([patience, ...(signal ? [signal] : [])]),
      });
      text = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      if (patience.aborted) return { status: null, reason: `no reply within ${timeout} s` };
      if (response) return { status: null, reason: "the reply was cut short" };
      if ("origin" in globalThis) return { status: null, reason: UNREACHED_FROM_PAGE };
      const cause = error instanceof Error && error.cause ? error.cause : error;
      return { status: null, reason: told(messageOf(cause)) || "no connection" };
    }

    if (response.type === "opaqueredirect") return { status: REDIRECT, reason: "" };
    const json = parsed(text, key);
    const { ok, status, headers } = response;
    if (ok) return json === undefined ? { status: null, reason: "the reply was cut short, or is not JSON" } : { json };
    // The body of a 401 is dropped, since it may quote the key in a form that cannot be masked.
    const reason = status === 401 ? "" : told(complaintIn(json, text).slice(0, ERROR_TEXT.read));
    return { status, reason, retryAfter: retryAfterOf(headers) };
  };
}

function parsed(text: string, key: string | undefined): unknown {
  try {
    return JSON.parse(text, (_, value: unknown) => (typeof value === "string" ? answerWithoutKey(value, key) : value));
  } catch {
    return undefined;
  }
}

const described = z.object({ message: z.string(), code: z.string().optional().catch(undefined) });
const complaint = z.union([z.object({ error: described }).transform(({ error }) => error), described]);

/** The error's text on one line, without control characters. An HTML page adds nothing to the status, so is dropped. */
function complaintIn(json: unknown, text: string): string {
  if (/^\s*</.test(text)) return "";
  const { message = json === undefined ? text : JSON.stringify(json), code } = complaint.safeParse(json).data ?? {};
  return `${code ? `${code}: ` : ""}${message}`.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
