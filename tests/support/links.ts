import { gunzipSync, gzipSync } from "node:zlib";
import { seededRandom } from "../../src/core/random.ts";
import { computePin } from "../../src/datasets/parsed-dataset.ts";
import { expandAbbreviations } from "../../src/links/encoding/abbreviations.ts";
import { makeLink } from "../../src/links/make-link.ts";
import { evaluate } from "../../src/session/evaluate.ts";
import { fakeModel, questions, textOf } from "./runs.ts";

const selfCheck = { pieces: 0, rewind: 0, tolerance: 0.02, passed: true };
const GPU = { vendor: "apple", architecture: "metal-3", description: "", software: false };
const BROWSER =
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36";

/** Its answers have nothing to do with each other, which is the worst case for a link's length. */
export function erraticModel() {
  let last;
  return fakeModel({
    weigh(_, position, prompt) {
      if (position === 0) last = seededRandom(textOf(prompt).slice(-150));
      return 1 + last.fraction();
    },
  });
}

/** A run as the page would have made it, on a file of the user's unless `source` says otherwise. */
export async function sharedRun({
  scored = questions(6),
  name = "practice",
  source = "quiz.csv",
  endpoint,
  ...given
} = {}) {
  const run = await evaluate({ model: fakeModel(), shots: 0, cache: null, questions: scored, ...given });
  const pin = await computePin(scored);
  Object.assign(run.experiment.datasets[0], { source, pin });
  run.experiment.models = [{ name, pin: await computePin(questions(1)), ...(endpoint && { endpoint }) }];
  for (const arm of run.arms) arm.model = name;
  const models = [{ name, library: pin, selfCheck }];
  run.environment = { ...run.environment, webllm: "0.2.86", browser: BROWSER, gpu: GPU, models };
  const atHand = { sets: new Map([[pin, scored]]), weights: new Map() };
  return {
    run,
    atHand,
    link: (allowed = {}) => makeLink(run, { questions: false, addresses: false, ...allowed }, atHand),
  };
}

/** A link around any text, made without the code under test. */
export function linkAround(text, version = 2) {
  const data = gzipSync(text).toString("base64url");
  return `https://example.org/#/link/${version}/${data.length}/${data}`;
}

export function textInside(link) {
  return expandAbbreviations(gunzipSync(Buffer.from(link.split("/").at(-1), "base64url")).toString(), () => {});
}

export function edited(link, edit) {
  const contents = JSON.parse(textInside(link));
  edit(contents);
  return linkAround(JSON.stringify(contents));
}
