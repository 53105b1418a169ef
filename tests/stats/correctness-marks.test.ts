import fc from "fast-check";
import { expect, test } from "vitest";
import { Marks } from "../../src/stats/correctness-marks.ts";

test("marks that share an index of questions each behave like a Map", () => {
  const mark = fc
    .tuple(fc.boolean(), fc.boolean(), fc.boolean())
    .map(([right, sound, unreadable]) => ({ right, sound, unreadable }));
  const entries = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(..."abcdefghij"), mark));
  const property = fc.property(entries, (given) => {
    const places = new Map([..."cab"].map((id, place) => [id, place]));
    const arms = [0, 1].map(() => ({ marks: new Marks(places), expected: new Map() }));
    for (const [arm, id, mark] of given) for (const holder of Object.values(arms[arm])) holder.set(id, mark);
    for (const { marks, expected } of arms) {
      expect(new Map(marks)).toEqual(expected);
      expect([marks.size, marks.rights]).toEqual([
        expected.size,
        [...expected.values()].filter(({ right }) => right).length,
      ]);
    }
  });
  fc.assert(property, { seed: 1 });
});
