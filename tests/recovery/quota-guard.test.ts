import { expect, test } from "vitest";
import { QuotaGuard } from "../../src/recovery/quota-guard.ts";

/** A disk with room for `room` writes, on which giving way frees `spare` and asking the user frees one. */
function disk({ room, spare = 0, userAgrees = true }) {
  const log = [];
  const quota = new QuotaGuard(
    async () => {
      const freed = spare;
      [room, spare] = [room + freed, 0];
      if (freed > 0) log.push("gave way");
      return freed > 0;
    },
    async () => {
      if (!userAgrees) throw new Error("Stopped.");
      log.push("asked");
      room++;
    },
  );
  const write = (name) => async () => {
    if (room === 0) throw new Error("Could not store it.", { cause: new DOMException("", "QuotaExceededError") });
    room--;
    log.push(name);
  };
  return { quota, write, log };
}

test("the cache gives way before the user is asked, and what was held is then stored in order", async () => {
  const { quota, write, log } = disk({ room: 1, spare: 1 });
  for (const name of "abcd") await quota.write(write(name));
  expect([quota.isFull, ...log]).toEqual([true, "a", "gave way", "b"]);
  await quota.flush();
  expect([quota.isFull, ...log.slice(3)]).toEqual([false, "asked", "c", "asked", "d"]);
});

test("a user who gives up ends the wait", async () => {
  const { quota, write } = disk({ room: 0, userAgrees: false });
  await expect(quota.retry(write("a"))).rejects.toThrow("Stopped.");
});

test("any other failure is not taken for full storage", async () => {
  const { quota } = disk({ room: 1 });
  await expect(quota.write(() => Promise.reject(new Error("Closed.")))).rejects.toThrow("Closed.");
});
