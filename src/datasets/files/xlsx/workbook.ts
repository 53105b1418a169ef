// Reads xlsx workbooks. The read-excel-file package is not enough: it drops number formats (25% becomes 0.25),
// superscripts (10² becomes 102), merged cells, error cells and whether a sheet is hidden.
import { InputError } from "../../../core/errors.ts";
import { withDamagedFileError } from "../../../io/damaged-file.ts";
import type { ArchiveMember } from "../archives/open-archive.ts";
import { checkCells } from "../limits.ts";
import type { Sheet } from "../table.ts";
import { createNumberFormatter, createTextCollector } from "./cell-text.ts";
import { readWorksheet, type WorkbookData } from "./worksheet.ts";
import { visitXml } from "./xml.ts";

const KIND = "workbook";

/** The sheets in tab order. Each is unpacked only when it is read. `main` is the path of workbook.xml. */
export function openWorkbook(main: string, members: ArchiveMember[]): Promise<Sheet[]> {
  const byPath = new Map(members.map((member) => [member.path.toLowerCase(), member]));
  const part = (path: string): Promise<Uint8Array> =>
    byPath.get(path.toLowerCase())?.read() ?? Promise.reject(new Error(`${path} is missing.`));

  return withDamagedFileError(KIND, async () => {
    const links = parseRelationships(await part(`${main.replace("/", "/_rels/")}.rels`));
    const { tabs, from1904 } = parseWorkbook(await part(main));

    const optional = async (wanted: string): Promise<Uint8Array | undefined> => {
      const link = [...links.values()].find(({ type }) => type === wanted);
      return byPath.get(link?.path.toLowerCase() ?? "")?.read();
    };
    const readShared = async (): Promise<WorkbookData> => ({
      strings: parseSharedStrings(await optional("sharedStrings")),
      showNumber: createNumberFormatter(await optional("styles"), from1904),
      from1904,
    });
    let shared: Promise<WorkbookData> | undefined;

    const sheets = tabs.flatMap(({ name, hidden, id }): Sheet[] => {
      const link = links.get(id);
      if (link?.type !== "worksheet") return [];
      const read: Sheet["read"] = () =>
        withDamagedFileError(KIND, async () => readWorksheet(await part(link.path), await (shared ??= readShared())));
      return [{ name, hidden, read }];
    });
    if (sheets.length === 0) throw new InputError("it is a workbook with no worksheets.");
    return sheets;
  });
}

/** The workbook's parts by id. `type` is, say, "worksheet" or "styles". */
function parseRelationships(xml: Uint8Array): Map<string, { type: string; path: string }> {
  const links: ReturnType<typeof parseRelationships> = new Map();
  visitXml(xml, {
    open(name, attribute) {
      if (name !== "Relationship") return;
      const target = (attribute("Target") ?? "").replace(/^\.\//, "");
      const path = /^(\.\.)?\//.test(target) ? target.slice(target.indexOf("/") + 1) : `xl/${target}`;
      links.set(attribute("Id") ?? "", { type: attribute("Type")?.split("/").at(-1) ?? "", path });
    },
  });
  return links;
}

function parseWorkbook(xml: Uint8Array): { tabs: { name: string; hidden: boolean; id: string }[]; from1904: boolean } {
  const contents: ReturnType<typeof parseWorkbook> = { tabs: [], from1904: false };
  visitXml(xml, {
    open(name, attribute) {
      if (name === "workbookPr") contents.from1904 ||= ["1", "true"].includes(attribute("date1904") ?? "");
      if (name !== "sheet") return;
      const hidden = (attribute("state") ?? "visible") !== "visible";
      contents.tabs.push({ name: attribute("name") ?? "", hidden, id: attribute("id") ?? "" });
    },
  });
  return contents;
}

function parseSharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  const rich = createTextCollector();
  visitXml(xml, {
    ...rich,
    close(name) {
      if (name === "si") checkCells(strings.push(rich.take()));
      else rich.close(name);
    },
  });
  return strings;
}
