// Winnow as a library for web apps: all of index.ts, and the engines that run in a browser.
export * from "./index.ts";
export type { ModelProgress } from "./engines/engine.ts";
export { type BrowserModel, loadModel, type LoadModelOptions } from "./library/load-model.ts";
