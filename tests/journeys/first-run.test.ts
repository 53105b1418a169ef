import { expect, test } from "vitest";
import { claimRealGpu, expectAccessible, servedPage } from "../support/page.ts";

const visit = servedPage();
const offerOn = (page) => page.getByRole("region", { name: "Your first run" });

/** Reloads with an adapter that claims to be real, and returns the requests for models and datasets of other hosts. */
async function reloadWithGpu(page) {
  const requests = [];
  page
    .context()
    .on("request", (request) => /huggingface|github|relay/.test(request.url()) && requests.push(request.url()));
  await claimRealGpu(page);
  await page.reload();
  return requests;
}

test("a GPU is offered a real model with its download and time, and nothing is fetched before agreeing", async () => {
  const page = await visit(undefined, "");
  const requests = await reloadWithGpu(page);
  await offerOn(page).getByRole("button", { name: "Download and run" }).waitFor();
  expect(await offerOn(page).innerText()).toMatch(/Llama 3\.2 1B .* on your GPU[^]*710 MB[^]*Not yet measured/);
  await expectAccessible(page);
  expect(requests).toEqual([]);
});

test("a software GPU is offered a model for the processor, and the toy runs with no download", async () => {
  const page = await visit(undefined, "");
  const toy = offerOn(page).getByRole("button", { name: "Try a toy model" });
  await toy.waitFor();
  expect(await offerOn(page).innerText()).toMatch(/SmolLM2 .* on your processor[^]*Roughly \d+ min/);
  await toy.click();
  await page.getByText("practice · practice · 40 questions").first().waitFor();
});
