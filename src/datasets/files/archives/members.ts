import { at } from "../../../core/lists.ts";
import type { Sheet } from "../table.ts";

/** A file in a zip or tar archive. */
export interface ArchiveMember {
  path: string;
  read: () => Promise<Uint8Array>;
}

const IGNORED_PATH = /(^|\/)(__MACOSX\/|\.[^./]|~\$|(readme|licen[cs]e|notice|copying|changelog)(\.\w+)?$)/i;
const DATA_PATH = /\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|xls[xm]|gz|tgz|tar|zip)$|(^|\/)[^./]+$/i;

export function isDataFile(path: string): boolean {
  return DATA_PATH.test(path) && !IGNORED_PATH.test(path);
}

/** A lazily unpacked archive member. Only the member's first table can be read this way. */
export function memberSheet(member: ArchiveMember, open: (member: ArchiveMember) => Promise<Sheet[]>): Sheet {
  let opened: Promise<Sheet[]> | undefined;
  return {
    name: member.path,
    async read() {
      const sheets = await (opened ??= open(member));
      const [first = at(sheets, 0), ...others] = sheets.filter(({ hidden }) => !hidden);
      const table = await first.read();
      if (!others.some(({ name }) => name !== null)) return table;
      const note = `Only the first table in ${member.path} was read. To choose another, unpack that file.`;
      return { ...table, notes: [...table.notes, note] };
    },
  };
}
