import { beforeAll, describe, expect, test } from "vitest";
import { times } from "../../../../src/core/lists.ts";
import { seededRandom } from "../../../../src/core/random.ts";
import { createGeneratingSequence } from "../../../../src/engines/webllm/inference/generate.ts";
import { sampleToken } from "../../../../src/engines/webllm/inference/logits.ts";
import { TOKENIZER_FILES } from "../../../support/tokenizer-files.js";
import { CHATML, encoderFor, RANDOM_FILES } from "../../../support/tokenizers.ts";

const GREEDY = { maxTokens: 99, temperature: 0, seed: 0, stop: [] };
const CONV = { ...CHATML, stop_token_ids: [], stop_str: [] };

function generate(prompt, request, vocabulary, logitsAfter) {
  const { sequence, result } = createGeneratingSequence(prompt, request, vocabulary);
  for (let { length } = prompt; sequence.next(logitsAfter({ length })) !== undefined;) length++;
  return result();
}

describe.each([
  ["the random model", RANDOM_FILES],
  ...["llama-2", "llama-3", "phi-3.5", "mistral, newer form"].map((name) => [name, TOKENIZER_FILES[name]]),
])("with the tokenizer of %s", (_, files) => {
  let loaded;
  beforeAll(async () => {
    loaded = await encoderFor(files, CONV);
  });

  /** Has the model write `reply` after "Answer:", and then its end-of-text token. */
  function write(reply, changes = {}) {
    const { tokenizer, vocabulary } = loaded;
    const script = [...tokenizer.encode(`Answer:${reply}`), ...tokenizer.encode(files.config.eos_token)];
    return generate(tokenizer.encode("Answer:"), { ...GREEDY, ...changes }, vocabulary, ({ length }) =>
      new Float32Array(script[length] + 1).fill(1, -1),
    );
  }

  test.each([" It is B.", " Two\n  spaces ", " 🦩 é 鬱𓀀", ""])(
    "%j joins onto the prompt as it was written",
    async (text) => {
      expect(await write(text)).toMatchObject({ text, ended: "stop-token" });
    },
  );

  test("a character that maxTokens splits is left out, and those before it are kept", async () => {
    const { tokens } = await write(" so𓀀𓀁");
    expect(await write(" so𓀀𓀁", { maxTokens: tokens - 1 })).toMatchObject({
      text: " so𓀀",
      tokens: tokens - 1,
      ended: "max-tokens",
    });
  });

  test("a stop string ends generation, across tokens and inside one", async () => {
    const reply = " So B.\n\nQuestion: Next?";
    expect(await write(reply, { stop: ["Next", "\nQuest"] })).toMatchObject({ text: " So B.\n", ended: "stop-string" });
  });
});

test("generation stops at the template's stop tokens, by id or by text, and at the tokenizer's own", async () => {
  const conv = { ...CHATML, stop_token_ids: [32001], stop_str: ["<|end|>", "[INST]"] };
  const { vocabulary } = await encoderFor(TOKENIZER_FILES["phi-3.5"], conv);
  expect(vocabulary.stopIds).toEqual(new Set([32000, 32001, 32007]));
});

describe("sampling", () => {
  const logits = Float32Array.from([1, 2, 3, 4], (weight) => 500 + Math.log(weight));

  test.each([
    [0, [0, 0, 0, 1]],
    [1, [0.1, 0.2, 0.3, 0.4]],
    [0.5, [1 / 30, 4 / 30, 9 / 30, 16 / 30]],
  ])("at temperature %d, the first draws of small seeds follow the softmax", (temperature, shares) => {
    const drawn = times(20_000, (seed) => sampleToken(logits, temperature, seededRandom(String(seed))));
    shares.forEach((share, id) => {
      expect(Math.abs(drawn.filter((token) => token === id).length / drawn.length - share)).toBeLessThan(0.012);
    });
  });

  test("a seed decides the whole text", async () => {
    const vocabulary = { stopIds: new Set(), decode: (ids) => ids.join("") };
    const write = async (seed) =>
      (await generate(Int32Array.of(0), { ...GREEDY, temperature: 1, seed }, vocabulary, () => logits)).text;
    expect(await write("one")).toBe(await write("one"));
    expect(await write("one")).not.toBe(await write("two"));
  });
});
