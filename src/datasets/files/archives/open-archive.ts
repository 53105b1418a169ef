import { InputError } from "../../../core/errors.ts";
import { at } from "../../../core/lists.ts";
import type { Sheet } from "../table.ts";

/** A file in a zip or tar archive. */
export interface ArchiveMember {
  path: string;
  read: () => Promise<Uint8Array>;
}

type OpenMember = (member: ArchiveMember) => Promise<Sheet[]>;

const IGNORED_PATH = /(^|\/)(__MACOSX\/|\.[^./]|~\$|(readme|licen[cs]e|notice|copying|changelog)(\.\w+)?$)/i;
const DATA_PATH = /\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|xls[xm]|gz|tgz|tar|zip)$|(^|\/)[^./]+$/i;

/** The tables in an archive's data files. */
export async function openArchive(members: ArchiveMember[], open: OpenMember): Promise<Sheet[]> {
  const files = members.filter(({ path }) => DATA_PATH.test(path) && !IGNORED_PATH.test(path));
  if (files.length === 0) throw new InputError("it is an archive with no CSV, JSON, Parquet or xlsx file in it.");
  if (files.length > 1) return files.map((member) => memberSheet(member, open));

  // A single member has to be unpacked anyway, so all its tables can be listed.
  const only = at(files, 0);
  const sheets = await open(only);
  // Among several tables, a null name marks a whole JSON object, so the name has to stay null.
  const unnamed = sheets.length > 1 ? null : only.path;
  return sheets.map((sheet) => ({ ...sheet, name: sheet.name === null ? unnamed : `${only.path}/${sheet.name}` }));
}

/** A lazily unpacked archive member. Only the member's first table can be read this way. */
function memberSheet(member: ArchiveMember, open: OpenMember): Sheet {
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
