// The content security policies. Every download and model call is made in a worker, so the page itself needs no host.

/** Written into each page's markup, so that it applies on any host. */
export const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self'",
  // Exporting a chart as a PNG loads it from a blob.
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** A worker's policy comes only from its script's headers. Winnow's server and the service worker both send this. */
export const WORKER_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Users name the hosts of datasets, models and endpoints. WebLLM reads its own WebAssembly from a data: address.
  "connect-src 'self' https: http: data:",
].join("; ");
