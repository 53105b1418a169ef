// The content security policies. Every download and model call is made in a worker, so the page itself needs no host.

/** In each page's markup, so that it holds on any host. */
export const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self'",
  // A chart becomes a PNG by way of a blob.
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** A worker takes its policy from its script's headers alone. Winnow's server sends this one, as does the service worker. */
export const WORKER_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Users name the hosts of datasets, models and endpoints. WebLLM reads its own WebAssembly from a data: address.
  "connect-src 'self' https: http: data:",
].join("; ");
