import { unpackTar } from "modern-tar";
import type { Member } from "./archive.ts";
import { unlessDamaged } from "../../io/damaged-file.ts";
import { meter } from "../../io/limit-counter.ts";
import { checkMembers } from "./limits.ts";

export async function tarMembers(bytes: Uint8Array): Promise<Member[]> {
  const count = meter(checkMembers);
  const isFile = ({ type }: { type?: string }): boolean => {
    count(1);
    return type === "file";
  };
  const entries = await unlessDamaged("tar archive", () => unpackTar(bytes, { strict: true, filter: isFile }));
  return entries.map(({ header, data = new Uint8Array() }) => ({
    path: header.name.replace(/^\.\//, ""),
    read: () => Promise.resolve(data),
  }));
}
