import { describe, expect, it } from "vitest";
import { decodeChunks, decodeText } from "../../src/io/decode-text.ts";
import { cellsIn, file, fixture, tableIn } from "../datasets/files/read-table.ts";

const TEXT = "question,answer\nWhat costs 5 €?,café 😀\n";
const HEADER = "question,A,B,answer\n";
/** The bytes are from Python's `str.encode`. */
const FOREIGN = [
  [
    "Polish",
    "cp1250",
    "Które miasto jest stolicą Polski?,Łódź,Warszawa,B",
    "4b74f37265206d696173746f206a6573742073746f6c6963b920506f6c736b693f2ca3f3649f2c576172737a6177612c42",
  ],
  [
    "Greek",
    "cp1253",
    "Ποια είναι η πρωτεύουσα της Ελλάδας;,Αθήνα,Πάτρα,A",
    "d0efe9e120e5dfede1e920e720f0f1f9f4e5fdeff5f3e120f4e7f220c5ebebdce4e1f23b2cc1e8deede12cd0dcf4f1e12c41",
  ],
  [
    "Chinese",
    "big5",
    "臺灣最高的山是哪一座？,玉山,雪山,A",
    "bb4fc657b3ccb0aaaabaa473ac4fadfea440ae79a1482ca5c9a4732cb3b7a4732c41",
  ],
  [
    "Korean",
    "euc-kr",
    "대한민국의 수도는 어디입니까?,서울,부산,A",
    "b4ebc7d1b9ceb1b9c0c720bcf6b5b5b4c220beeeb5f0c0d4b4cfb1ee3f2cbcadbfef2cbacebbea2c41",
  ],
];

describe("decoding", () => {
  it.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
    ["UTF-16LE with a byte order mark", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
    ["UTF-16BE with a byte order mark", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ])("reads %s without a note", (_, bytes) => {
    expect(decodeText(bytes)).toEqual({ text: TEXT, notes: [] });
  });

  it("knows UTF-16 with no byte order mark, in either byte order", () => {
    expect(decodeText(Buffer.from(TEXT, "utf16le")).text).toBe(TEXT);
    expect(decodeText(Buffer.from(TEXT, "utf16le").swap16()).text).toBe(TEXT);
  });

  it.each([
    ["cp1252", "Windows-1252", ["Qu’est-ce qui coûte 5 € ?", "Un café", "Un œuf", "A"]],
    ["gbk", "GB18030", ["中国的首都是哪个城市？", "北京", "上海", "A"]],
    ["shift_jis", "CP932", ["日本でいちばん高い山はどれですか。", "ふじさん", "たかおさん", "A"]],
    ["cp1251", "Windows-1251", ["Какой город является столицей России?", "Москва", "Казань", "A"]],
  ])("guesses %s from one question, and says so", async (name, encoding, cells) => {
    const source = fixture(`${name}.csv`);
    expect((await cellsIn(source))[1]).toEqual(cells);
    expect((await tableIn(source)).notes).toEqual([expect.stringContaining(`read as ${encoding}.`)]);
  });

  it.each(FOREIGN)("detects %s in %s", (_, encoding, line, hex) => {
    const { text, notes } = decodeText(Buffer.concat([Buffer.from(HEADER), Buffer.from(hex, "hex")]));
    expect(text, encoding).toBe(HEADER + line);
    expect(notes).toEqual([expect.stringContaining("not UTF-8")]);
  });

  // These texts have the same bytes in Latin-1, which Node can write, as in Windows-1252.
  describe.each(["utf8", "latin1"])("an English file in %s", (encoding) => {
    const plain = "Which planet is closest to the Sun?,Mercury,Venus,A\n";
    const degrees = "At what temperature does water boil?,100°C,50 K,A\n";

    it.each([
      ["in a short file", degrees + plain],
      ["early", degrees + plain.repeat(8000)],
      ["after 400 KB", plain.repeat(8000) + degrees],
    ])("keeps its one ° %s", (_, rows) => {
      expect(decodeText(Buffer.from(HEADER + rows, encoding)).text === HEADER + rows).toBe(true);
    });

    it.each([
      "Which ratio is the largest?,1 ÷ 2,2 × 3,B\n",
      "Which unit measures a cell's width?,µm,km,A\n",
      "Which event warms the Pacific Ocean?,El Niño,A monsoon,A\n",
      "What is the acceleration of a falling ball?,9.8 m/s²,1 m/s,A\n",
    ])("keeps the letters of %j", (row) => {
      expect(decodeText(Buffer.from(HEADER + row + plain, encoding)).text).toBe(HEADER + row + plain);
    });
  });

  it("reads ASCII with a terminal's colour codes", () => {
    const coloured = "\x1b[32mWhich metal is liquid?\x1b[0m,Iron,Mercury,B\n";
    const text = coloured + "What is the capital of France?,Paris,Rome,A\n".repeat(30);
    expect(decodeText(new TextEncoder().encode(text)).text).toBe(text);
  });

  it("reads text that starts like a binary format", () => {
    expect(decodeText(Buffer.from("BMI is in what unit?,kg/m²,kg,A")).text).toBe("BMI is in what unit?,kg/m²,kg,A");
  });

  it("reads past a byte that is invalid in the named encoding, and names its line", () => {
    const { text, notes } = decodeText(Buffer.concat([Buffer.from("é è ü ñ\nx"), Buffer.of(0xff)]), "utf-8");
    expect(text).toBe("é è ü ñ\nx\uFFFD");
    expect(notes).toEqual([expect.stringContaining("line 2")]);
  });

  it.each([
    ["the first has only ASCII", "ab", "é"],
    ["the first quotes a web page's charset", '<meta charset="koi8-r">', "é"],
    ["a character is split between two", "é è ü ñ", "漢"],
  ])("reads chunks of UTF-8 where %s", async (_, start, end) => {
    const bytes = Buffer.from(start + end);
    const cut = Buffer.byteLength(start) + Buffer.byteLength(end) - 2;
    let text = "";
    for await (const part of decodeChunks([bytes.subarray(0, cut), bytes.subarray(cut)])) text += part;
    expect(text).toBe(start + end);
  });

  it("uses the encoding that the user names, unless the file has a byte order mark", () => {
    expect(decodeText(Uint8Array.of(0xb3), "windows-1250")).toEqual({ text: "ł", notes: [] });
    expect(decodeText(Buffer.from("\uFEFFł"), "windows-1250").text).toBe("ł");
  });

  it("follows a byte order mark past an invalid byte", () => {
    expect(decodeText(Buffer.concat([Buffer.from("\uFEFF漢é"), Buffer.of(0xff)])).text).toBe("漢é\uFFFD");
  });

  it("refuses an encoding that does not exist", () => {
    expect(() => decodeText(Uint8Array.of(65), "klingon")).toThrow(/"klingon" is not a known encoding/);
  });

  it("drops the byte order marks of concatenated files", async () => {
    expect(await cellsIn(file("\uFEFFa,b\n\uFEFFc,d\n"))).toEqual([
      ["a", "b"],
      ["c", "d"],
    ]);
  });
});
