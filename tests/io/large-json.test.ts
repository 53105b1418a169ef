import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { parseJsonObject, readJsonText, toJsonFile } from "../../src/io/large-json.ts";
import { holdsTimes } from "../support/property.ts";

const plain = readFileSync("tests/fixtures/experiment-v1.json");
const forms = [plain, gzipSync(plain), Buffer.from(`\ufeff${plain}`, "utf16le")];
const read = async (bytes) => parseJsonObject(await readJsonText(new Blob([bytes])));

test("a file reads the same gzipped, or as PowerShell writes it", async () => {
  for (const bytes of forms) expect(await read(bytes)).toEqual(JSON.parse(plain));
});

test("a file that is cut anywhere says so", () =>
  holdsTimes(50, fc.constantFrom(...forms), fc.nat(99), (bytes, percent) =>
    expect(read(bytes.subarray(0, (bytes.length * percent) / 100))).rejects.toThrow(/empty|cut off|truncated/),
  ));

test("a changed byte gives an object or a refusal", () =>
  holdsTimes(50, fc.constantFrom(...forms), fc.nat(), fc.nat(255), async (bytes, place, byte) => {
    const result = await read(Uint8Array.from(bytes).with(place % bytes.length, byte)).catch((error) => error);
    expect(result instanceof InputError || !(result instanceof Error)).toBe(true);
  }));

test("a file that is too large, or unpacks to far more, is refused", async () => {
  await expect(readJsonText({ size: 2001e6 })).rejects.toThrow("larger than the limit of 2,000 MB");
  await expect(read(gzipSync(" ".repeat(1e6)))).rejects.toThrow("more than 200 times its size");
});

const large = {
  rows: Array.from({ length: 60_000 }, (_, row) => ({ row, text: `é’漢😀 "${row}"\n`.repeat(4), none: undefined })),
};
const largeText = JSON.stringify(large);

test("a file of several parts is written as JSON.stringify would, and read back in any form", async () => {
  expect(Buffer.byteLength(largeText)).toBeGreaterThan(4e6);
  expect((await toJsonFile(large).text()) === `${largeText}\n`).toBe(true);
  for (const bytes of [`\ufeff${largeText}`, gzipSync(largeText), Buffer.from(`\ufeff${largeText}`, "utf16le")])
    expect(JSON.stringify(await read(bytes)) === largeText).toBe(true);
});

test.each([1, 2, 3, 4])("such a file that lacks its last %i characters is refused", (count) =>
  expect(read(largeText.slice(0, -count))).rejects.toThrow("cut off"),
);
