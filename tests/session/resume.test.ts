import { describe, expect, test } from "vitest";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { decideSettings, findUnfinishedRun } from "../../src/session/resume.ts";

const experiment = parseExperiment({ limit: 10 });
const COST = { calls: 7, promptTokens: 700, computedTokens: 90, passes: 3, seconds: 2 };
const stored = (changes = {}) => ({
  id: "a",
  status: "stopped",
  experiment,
  environment: { reuse: true },
  cost: COST,
  answerSets: [{ id: "set" }],
  ...changes,
});
const decide = (state = {}) => decideSettings({ experiment, options: {}, ...state });
const restart = (at, cause = "gpu") => ({ at, cause, message: "" });

describe("the run that a command resumes", () => {
  test("is the first unfinished one of the same experiment", () => {
    const runs = [
      stored({ id: "finished", status: "finished" }),
      stored({ id: "from a file", opened: {} }),
      stored({ id: "longer", experiment: { ...experiment, limit: 20 } }),
      stored({ id: "without the cache", environment: { reuse: false } }),
      stored({ id: "from a link", environment: { reuse: true, fresh: true } }),
      stored({ id: "latest" }),
      stored({ id: "older" }),
    ];
    expect(findUnfinishedRun(runs, experiment, {}).id).toBe("latest");
    expect(findUnfinishedRun(runs, experiment, { reuse: false }).id).toBe("without the cache");
    expect(findUnfinishedRun(runs, experiment, { fresh: true }).id).toBe("from a link");
    expect(findUnfinishedRun(runs, { ...experiment, seed: 99 }, {})).toBeUndefined();
  });

  test("may have been stored before one of the experiment's keys existed", () => {
    const older = { ...experiment };
    delete older.timed;
    expect(findUnfinishedRun([stored({ experiment: older })], experiment, {})).toBeDefined();
  });

  test("is found past a run whose method this release lacks", () => {
    const unknown = stored({ id: "b", experiment: { ...experiment, methods: ["no-such-method"] } });
    expect(findUnfinishedRun([unknown, stored()], experiment, {}).id).toBe("a");
  });
});

describe("a run's settings", () => {
  test.each([
    ["by default", {}, { usesJournal: false, sharesAnswers: true, measuresSpeed: true }],
    ["from a link", { options: { fresh: true } }, { usesJournal: false, sharesAnswers: false, measuresSpeed: true }],
    ["with no reuse", { options: { reuse: false } }, { usesJournal: true, sharesAnswers: false, measuresSpeed: false }],
    ["when timed", { experiment: { ...experiment, timed: true } }, { usesJournal: true, sharesAnswers: false }],
    ["for one typed question", { options: { singleQuestion: {} } }, { sharesAnswers: true, measuresSpeed: false }],
  ])("%s", (_, state, expected) => {
    expect(decide(state)).toMatchObject({ ...expected, cost: { computedTokens: 0, seconds: 0 }, answerSets: [] });
  });

  test("a resumed run keeps its use of the cache and its link, whatever is asked now", () => {
    const resumed = stored({ environment: { reuse: true, fresh: true, reproduces: "#/link" } });
    expect(decide({ resumed, options: { reuse: false } })).toMatchObject({
      reuse: true,
      fresh: true,
      reproduces: "#/link",
      cost: COST,
    });
  });

  test("a journal gives back its tokens and passes, so only the seconds are carried", () => {
    const timed = { experiment: { ...experiment, timed: true }, resumed: stored() };
    expect(decide(timed)).toMatchObject({ cost: { computedTokens: 0, passes: 0, seconds: 2 }, measuresSpeed: false });
  });

  test("a command that is given again counts only its own work, but carries it over a restart", () => {
    const again = { resumed: stored(), isResumedByMatch: true };
    expect(decide(again).cost.computedTokens).toBe(0);
    expect(decide({ ...again, options: { restarts: [restart("1")] } }).cost.computedTokens).toBe(90);
  });

  test("a server's answers pass to a run that extends another, but not to a repeat or a reproduction", () => {
    const extended = stored({ status: "finished" });
    const longer = { ...experiment, limit: 20 };
    expect(decide({ experiment: longer, extended }).answerSets).toEqual([{ id: "set" }]);
    expect(decide({ extended }).answerSets).toEqual([]);
    expect(decide({ experiment: longer, extended, options: { fresh: true } }).answerSets).toEqual([]);
  });

  test("restarts are listed once each, and two GPU failures since the start or resume turn batches off", () => {
    const resumed = stored({ restarts: [restart("1"), restart("2")] });
    expect(decide({ resumed }).batch).toBe(true);
    const settings = decide({ resumed, options: { restarts: [restart("2"), restart("3")] } });
    expect(settings).toMatchObject({ batch: false, restarts: [{ at: "1" }, { at: "2" }, { at: "3" }] });
  });
});
