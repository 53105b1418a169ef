// Both are optional. With the headers, llama.cpp gets several threads. With "es", the worker loads only the engine in use.
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
export default { server: { headers }, worker: { format: "es" } };
