/** The product, and a copy of it whose worker has the scripted engine in place of WebLLM. */
export const BUILDS = { webllm: "dist", scripted: "dist-scripted" };

export const SCRIPTED_VARIANT = {
  dist: BUILDS.scripted,
  evaluator: "tests/support/scripted-engine/evaluator.ts",
  sources: ["tests/support/scripted-engine", "bench/counting"],
};
