import { unpackTar } from "modern-tar";
import { withDamagedFileError } from "../../../io/damaged-file.ts";
import { limitCounter } from "../../../io/limit-counter.ts";
import { checkMembers } from "../limits.ts";
import type { ArchiveMember } from "./open-archive.ts";

export async function listTarMembers(bytes: Uint8Array): Promise<ArchiveMember[]> {
  const count = limitCounter(checkMembers);
  const isFile = ({ type }: { type?: string }): boolean => {
    count(1);
    return type === "file";
  };
  const entries = await withDamagedFileError("tar archive", () => unpackTar(bytes, { strict: true, filter: isFile }));
  return entries.map(({ header, data = new Uint8Array() }) => ({
    path: header.name.replace(/^\.\//, ""),
    read: () => Promise.resolve(data),
  }));
}
