import { constants, openAsBlob } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";

/** `advice` follows the message if there is no such file. */
export async function readInput(path: string, advice: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new InputError(`There is no file ${resolve(path)}. ${advice}`);
    if (code === "EISDIR") throw new InputError(`${path} is a folder. Name a file in it.`);
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** A file is read only as its parts are asked for. A pipe can be read just once, so it is read now. */
export async function openInput(path: string, advice: string): Promise<Blob> {
  const isReadableFile = await access(path, constants.R_OK).then(
    async () => (await stat(path)).isFile(),
    () => false,
  );
  return isReadableFile ? openAsBlob(path) : new Blob([(await readInput(path, advice)) as BlobPart]);
}
