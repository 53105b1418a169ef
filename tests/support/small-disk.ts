import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * A real file system of this size, which is unmounted when the test ends. Give it the test's context: the test is skipped
 * where mounting is not permitted.
 */
export function smallDisk({ skip, onTestFinished }, megabytes = 128) {
  const folder = mkdtempSync(join(tmpdir(), "winnow-disk-"));
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", folder], {
    encoding: "utf8",
  });
  onTestFinished(() => {
    // Lazily, since a browser that is still closing may hold files open.
    if (mounted.status === 0) spawnSync("umount", ["-l", folder]);
    rmdirSync(folder);
  });
  skip(mounted.status !== 0, `This machine does not permit mounting a tmpfs: ${mounted.error ?? mounted.stderr}`);

  const filler = join(folder, "filler");
  return {
    path: (name) => join(folder, name),
    fill() {
      try {
        for (const block = Buffer.alloc(2 ** 22); ;) appendFileSync(filler, block);
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler),
  };
}
