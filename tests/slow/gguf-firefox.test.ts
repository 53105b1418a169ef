// llama.cpp in Firefox: with WebGPU switched off, and on its WebGPU back end.
import { createReadStream, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { DATA, HAS_DATA } from "../support/datasets.ts";
import { inFirefox } from "../support/firefox.ts";
import { smolLm2Gguf } from "../support/gguf.ts";
import { host } from "../support/hosts.ts";
import { distanceFromTransformers, expectAtMost, experimentOf } from "../support/reference.ts";

const publisher = await host(async (_, response, { method }) => {
  response.writeHead(200, { "Access-Control-Allow-Origin": "*" });
  if (method === "HEAD") response.end();
  else createReadStream(await smolLm2Gguf()).pipe(response);
});
const models = [`${publisher.origin}/smollm2.gguf`];
const fetchArc = async (url) => new Response(readFileSync(`${DATA}/arc-challenge/${url.split("/").at(-1)}`));

describe.runIf(ALL)("with WebGPU switched off", () => {
  const firefox = inFirefox(fetchArc, { webgpu: false });

  test("the quick comparison finishes", async () => {
    await firefox.open("#/");
    await firefox.waitForText("This browser has no WebGPU");
    await firefox.press("Start");
    await firefox.waitForText("Run finished");
    await firefox.press("Export");
    await firefox.press("Run file");
    const { arms } = await firefox.savedJson();
    expect(arms).toMatchObject(Array(4).fill({ model: "practice:gguf", outcomes: { answered: 40 } }));
  });

  test.runIf(HAS_DATA)("ARC finishes with four methods on SmolLM2, on several threads", async () => {
    const { arms, environment, cost, error } = await firefox.run({ models, datasets: ["arc-challenge"], limit: 3 });
    expect(
      arms.map(({ outcomes }) => outcomes),
      error,
    ).toEqual(Array(4).fill({ answered: 3 }));
    expect(environment.models[0].threads).toBeGreaterThan(1);
    console.log(`Firefox: ${Math.round(cost.computedTokens / cost.seconds)} tokens a second`);
  });
});

describe.runIf(ALL)("on a software GPU with 16-bit shaders", () => {
  const firefox = inFirefox(fetchArc);

  test("SmolLM2 runs on the WebGPU back end, and agrees with transformers", async () => {
    const run = await firefox.run(
      { ...experimentOf("smollm2-135m", "prefill"), models, methods: ["standard"] },
      { allowsSoftwareGpu: true },
    );
    expect(run.environment.models, run.error).toMatchObject([{ device: "webgpu", strategy: "rewind" }]);
    expectAtMost("GGUF on WebGPU, from transformers", distanceFromTransformers(run, "smollm2-135m"), 0.03);
  });
});
