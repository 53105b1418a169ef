import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { runWithRelaunch, BrowserQuitError } from "../../src/cli/browser/relaunch.ts";
import { InputError } from "../../src/core/errors.ts";
import { GpuFault } from "../../src/engines/errors.ts";
import { Heartbeat } from "../../src/recovery/heartbeat.ts";
import { WorkerLost } from "../../src/recovery/errors.ts";
import { Supervisor } from "../../src/recovery/supervisor.ts";

const MINUTE = 60_000;
const never = () => new Promise(() => undefined);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each of `lives` is what one worker does; the last is repeated. */
function supervised(...lives) {
  const workers = [];
  const events = [];
  const supervisor = new Supervisor({
    storeEnding: async () => undefined,
    onRestart: (restart) => events.push({ restart }),
    startWorker() {
      const worker = { heartbeat: new Heartbeat(), paused: false, deaf: false, ended: false };
      const life = lives[Math.min(workers.push(worker), lives.length) - 1];
      const lost = new Promise((_, reject) => (worker.kill = () => reject(new WorkerLost("It was killed."))));
      return {
        heartbeat: async () => (worker.deaf ? never() : worker.heartbeat.read(worker.paused)),
        setPaused: (paused) => (worker.paused = paused),
        stop() {},
        terminate: () => (worker.ended = true),
        async run(options, onRecord) {
          worker.options = options;
          const recordAt = (calls, status = "running") => ({ id: options.resumes, status, cost: { calls } });
          worker.reach = (calls) => onRecord(recordAt(calls));
          return recordAt(await Promise.race([life(worker), lost]), "finished");
        },
      };
    },
  });
  const result = supervisor.run({}).catch((error) => error);
  const after = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds).then(() => workers.length);
  return { supervisor, workers, events, result, after };
}

const faultAt = (calls) => async (worker) => {
  worker.reach(calls);
  worker.heartbeat.beat("usual", 256);
  await new Promise((resolve) => setTimeout(resolve, 2000));
  throw new GpuFault("The GPU failed.");
};
const stuck = (pace) => (worker) => (worker.reach(1), worker.heartbeat.beat(pace), never());

test("goes on as the same run with halved passes, for as long as each worker gets further", async () => {
  const { workers, result, after } = supervised(...[1, 2, 3, 4, 5, 6].map(faultAt), () => 7);
  await after(MINUTE);
  expect(await result).toMatchObject({ status: "finished" });
  expect(workers.map(({ options }) => options.largestChunk)).toEqual([undefined, 128, 64, 32, 16, 16, 16]);
  expect(new Set(workers.map(({ options }) => options.resumes)).size).toBe(1);
  expect(workers.at(-1).options.restarts).toHaveLength(6);
  expect(workers.every(({ ended }) => ended)).toBe(true);
});

test("gives up after four failures that get no further, and says why", async () => {
  const { result, after } = supervised(faultAt(5));
  expect(await after(MINUTE)).toBe(4);
  expect(await result).toMatchObject({
    status: "failed",
    error: expect.stringMatching(/4 times in a row without getting further.*The GPU failed/),
    restarts: { length: 3 },
  });
});

test("does not try again after bad input, or a run that could not begin", async () => {
  for (const error of [new InputError("No such model."), new Error("There is no WebGPU.")]) {
    const { result, after } = supervised(() => Promise.reject(error));
    expect([await after(MINUTE), await result]).toEqual([1, error]);
  }
});

test("a killed worker's successor is paused if it was, and its passes are not capped for a death before any", async () => {
  const { supervisor, workers, after } = supervised(never);
  supervisor.setPaused(true);
  workers[0].kill();
  await after(1000);
  expect(workers[1]).toMatchObject({
    paused: true,
    options: { largestChunk: undefined, restarts: [{ cause: "worker" }] },
  });
});

test.each([
  ["a pass that never ends", stuck("usual"), 2],
  ["a load, or a software GPU's pass, that never ends", stuck("slow"), 10],
  ["a worker that does not answer", (worker) => ((worker.deaf = true), never()), 2],
])("%s is a hang", async (_, life, minutes) => {
  const { events, after } = supervised(life, never);
  expect(await after(minutes * MINUTE - 5000)).toBe(1);
  expect(await after(10_000)).toBe(2);
  expect(events.at(-1).restart.cause).toBe("hang");
});

test("a download, a server's backoff or a pause is no hang, however long", async () => {
  const idle = supervised(stuck("idle"));
  const paused = supervised(stuck("usual"));
  paused.supervisor.setPaused(true);
  expect([await idle.after(11 * MINUTE), paused.workers.length]).toEqual([1, 1]);
});

test("nor is a night's sleep in the middle of a pass", async () => {
  const { after } = supervised(stuck("usual"));
  await after(5000);
  vi.setSystemTime(Date.now() + 480 * MINUTE);
  expect(await after(MINUTE)).toBe(1);
});

test("a worker that does not stop when told is ended, and not replaced", async () => {
  const { supervisor, result, after } = supervised(stuck("slow"));
  supervisor.stop();
  expect(await after(10_000)).toBe(1);
  expect(await result).toMatchObject({ status: "stopped" });
});

test("the command starts its browser again three times, and then says why it gave up", async () => {
  const relaunch = vi.fn();
  const run = () => Promise.reject(new BrowserQuitError("The browser quit."));
  const running = runWithRelaunch({ run, relaunch, isStopped: () => false, onProgress() {} });
  await expect(running).rejects.toThrow(/4 times in a row.*The browser quit/);
  expect(relaunch).toHaveBeenCalledTimes(3);
});
