import { expect, test } from "vitest";
import { parseExplorerState } from "../../../src/ui/explorer/url-state.ts";
import { planOf } from "../../support/runs.ts";

test("the URL selects a group and a repeat, and values that the run lacks are ignored", () => {
  const arms = planOf({ methods: ["standard", "eot"], shots: [0, 1], repeats: 2 }).arms.map(({ arm }) => arm);
  expect(parseExplorerState({ group: "2", repeat: "2", filter: "fixed-1", page: "3" }, arms)).toMatchObject({
    arms: [5, 7],
    filter: "fixed-1",
    page: 2,
  });
  expect(parseExplorerState({ group: "9", filter: "fixed-2", page: "-1", question: "x" }, arms)).toMatchObject({
    arms: [0, 2],
    filter: "all",
    page: 0,
    open: null,
  });
});
