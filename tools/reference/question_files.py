"""Writes the small binary files that the tests of Winnow's file readers open, with other people's libraries.

Usage: python -m reference.question_files
"""

import datetime
import decimal
import io
import json
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

FOLDER = Path(__file__).parents[2] / "tests" / "fixtures" / "files"
MEGABYTE = 2**20

QUESTIONS = [
    {"question": "Which is a café drink? ☕", "options": ["Tea", "None", "007"], "answer": 0},
    {"question": "Which is half?", "options": ["1/3", "1/2"], "answer": 1},
]
CSV = b"question,A,B,answer\r\nWhich is even?,1,2,B\r\n"

# Each is the question, two options and the answer of a one-question file.
LEGACY = {
    "cp1252": ["Qu’est-ce qui coûte 5 € ?", "Un café", "Un œuf", "A"],
    "gbk": ["中国的首都是哪个城市？", "北京", "上海", "A"],
    "shift_jis": ["日本でいちばん高い山はどれですか。", "ふじさん", "たかおさん", "A"],
    "cp1251": ["Какой город является столицей России?", "Москва", "Казань", "A"],
}


def write_parquet() -> None:
    questions = pa.Table.from_pylist(QUESTIONS)
    for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
        pq.write_table(questions, FOLDER / f"{codec}.parquet", compression=codec, store_schema=False)
    pq.write_table(questions, FOLDER / "groups-v2.parquet", row_group_size=1, data_page_version="2.0")
    pq.write_table(questions.slice(0, 0), FOLDER / "no-rows.parquet")

    types = {
        "long": pa.array([2**53 + 1, None]),
        "single": pa.array([0.1, float("nan")], pa.float32()),
        "decimal": pa.array([decimal.Decimal("7.50"), decimal.Decimal("-0.05")], pa.decimal128(9, 2)),
        "flag": pa.array([True, False]),
        "day": pa.array([datetime.date(2024, 2, 29), None]),
        "bytes": pa.array([b"plain text", b"\x89PNG\0\0"]),
        "map": pa.array([[("10", 0), ("2", 1)], []], pa.map_(pa.string(), pa.int32())),
        "struct": pa.array([{"text": ["x", "y"], "label": ["B", "A"]}, None]),
    }
    pq.write_table(pa.table(types), FOLDER / "types.parquet", store_schema=False)

    label = {"names": ["A", "B", "C"], "_type": "ClassLabel"}
    features = {"answer": label, "accepted": {"feature": label, "_type": "Sequence"}}
    labels = pa.table({"answer": [2, -1], "accepted": [[0, 2], []]})
    described = labels.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})})
    pq.write_table(described, FOLDER / "class-labels.parquet")

    deep: object = "bottom"
    for _ in range(33):
        deep = {"inner": deep}
    pq.write_table(pa.table({"deep": [deep]}), FOLDER / "too-deep.parquet", store_schema=False)
    pq.write_table(
        pa.table({"flag": pa.repeat(True, 1_000_001)}), FOLDER / "too-many-rows.parquet", compression="brotli"
    )
    pq.write_table(
        pa.table({"text": pa.repeat("a" * MEGABYTE, 257)}),
        FOLDER / "too-large.parquet",
        compression="brotli",
        use_dictionary=False,
        write_statistics=False,
    )


def write_workbooks() -> None:
    with xlsxwriter.Workbook(FOLDER / "cells.xlsx") as book:
        numbers = book.add_worksheet("Numbers")
        formatted = [
            (0.25, "0%"),
            (7, "0.0"),
            (7, "000"),
            (0.5, "# ?/?"),
            (1234.5, '"$"#,##0.00'),
            (45351, "d mmm yyyy"),
            (45351, 14),
            (0.1 + 0.2, "General"),
            (123456789012345, "General"),
        ]
        for column, (value, pattern) in enumerate(formatted):
            numbers.write_number(0, column, value, book.add_format({"num_format": pattern}))

        text = book.add_worksheet("Text & more")
        text.write_row(0, 0, ["007", "a < b & c 😀", "two\r\nlines", True])
        text.write_rich_string(0, 4, "10", book.add_format({"font_script": 1}), "2")
        text.write_rich_string(0, 5, "H", book.add_format({"font_script": 2}), "2", "O")
        text.write_formula(0, 6, "=2+3", None, 5)

        layout = book.add_worksheet("Layout")
        layout.merge_range("A2:A3", "Shared passage")
        layout.write("C2", "first")
        layout.write("B3", "second")
        layout.write_formula("B5", "=1/0", None, "#DIV/0!")

        book.add_worksheet("Key").hide()

    with xlsxwriter.Workbook(FOLDER / "inline-1904.xlsx", {"constant_memory": True, "date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Leap day")
        sheet.write_datetime(0, 1, datetime.date(2024, 2, 29), book.add_format({"num_format": "yyyy-mm-dd"}))

    uncalculated = openpyxl.Workbook()
    uncalculated.active.append(["Which is five?", "five"])
    uncalculated.active.append(["Which is six?", "=2*3"])
    uncalculated.save(FOLDER / "uncalculated.xlsx")


def write_tickets() -> None:
    """Texts to classify, with cells that are easily changed on the way out."""
    day = datetime.date(2026, 1, 5)
    with xlsxwriter.Workbook(FOLDER / "tickets.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Tickets")
        sheet.write_row(0, 0, ["id", "text", "day"])
        sheet.write_row(1, 0, ["007", "Lost my\ncard, help", day])
        sheet.write_row(3, 0, [1234567890123456, "Hi"])
        book.add_worksheet("Notes").write_column(0, 0, ["Read me", "These are the tickets of January"])
    columns = {"id": [2**53 + 1, None], "text": ["Hi", None], "day": [day, None]}
    pq.write_table(pa.table(columns), FOLDER / "tickets.parquet")


def write_zip(name: str, members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> None:
    with zipfile.ZipFile(FOLDER / name, "w") as archive:
        for path, content in members.items():
            archive.writestr(zipfile.ZipInfo(path), content, method)


def write_archives() -> None:
    litter = {"README.md": b"About", "__MACOSX/._test.csv": b"\0\5\x16\7", "LICENSE": b"MIT"}
    splits = {"data/test.csv": CSV, "data/dev.jsonl": b'{"question": "Why?"}\n', **litter}
    write_zip("splits.zip", splits)
    write_zip("one-object.zip", {"quiz.json": b'{"title": "Quiz", "questions": [{"question": "Why?"}]}', **litter})
    write_zip("no-data.zip", litter)
    write_zip("bzip2.zip", {"test.csv": CSV}, zipfile.ZIP_BZIP2)
    write_zip("letter.docx", {"word/document.xml": b"<document/>"})
    with tarfile.open(FOLDER / "splits.tar.gz", "w:gz") as archive:
        for path, content in splits.items():
            member = tarfile.TarInfo(f"./{path}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def write_legacy_text() -> None:
    for encoding, cells in LEGACY.items():
        (FOLDER / f"{encoding}.csv").write_bytes(f"question,A,B,answer\n{','.join(cells)}\n".encode(encoding))


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_parquet()
    write_workbooks()
    write_tickets()
    write_archives()
    write_legacy_text()
