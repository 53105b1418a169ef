import { expose, wrap } from "comlink";
import { expect, onTestFinished, test } from "vitest";
import { PinMismatchError } from "../../src/core/check-pin.ts";
import { InputError } from "../../src/core/errors.ts";
import { AmbiguousDataError } from "../../src/datasets/errors.ts";
import { GpuFault } from "../../src/engines/errors.ts";
import { transferTypedErrors } from "../../src/worker/typed-errors.ts";

function thrownAcrossComlink(error) {
  transferTypedErrors();
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  expose(() => Promise.reject(error), port1);
  return wrap(port2)().catch((received) => received);
}

test.each([
  [new InputError("No such model."), { name: "InputError" }],
  [new GpuFault("The GPU was lost."), { name: "GpuFault" }],
  [new PinMismatchError("it has changed.", "dataset"), { problem: "it has changed.", subject: "dataset" }],
  [new AmbiguousDataError("Two splits.", "Use --split.", { splits: ["a", "b"] }), { findings: { splits: ["a", "b"] } }],
])("%s keeps its class and fields", async (error, fields) => {
  const received = await thrownAcrossComlink(error);
  expect(received).not.toBe(error);
  expect(received.constructor).toBe(error.constructor);
  expect(received).toMatchObject({ message: error.message, ...fields });
});

test("any other error keeps its name and message, even with a field that cannot be cloned", async () => {
  const received = await thrownAcrossComlink(Object.assign(new RangeError("Too far."), { retry() {} }));
  expect([received.constructor, received.name, received.message]).toEqual([Error, "RangeError", "Too far."]);
});
