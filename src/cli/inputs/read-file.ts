import { constants, openAsBlob } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";

export async function readInput(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new InputError(`There is no file ${resolve(path)}. Check the path.`);
    if (code === "EISDIR") throw new InputError(`${path} is a folder. Name a file in it.`);
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Opens a file as a lazy blob. A pipe can be read only once, so it is read whole at once. */
export async function openInput(path: string): Promise<Blob> {
  const isReadableFile = await access(path, constants.R_OK).then(
    async () => (await stat(path)).isFile(),
    () => false,
  );
  return isReadableFile ? openAsBlob(path) : new Blob([(await readInput(path)) as BlobPart]);
}
