"""Delimited text: dialects, headers, labels and the reading options."""

import csv
import gzip
import io
import shutil
from random import Random

import numpy as np
import pytest

from mlgui.base.messages import InputError
from mlgui.data.readers import delimited
from mlgui.data.readers.dispatch import read_table
from tests.data.readers_helpers import TABLES, get_cells, get_names, get_notes, get_rows, read_content
from tests.support.table_variants import CLEAN, NUMBERS

TEXT_FRAGMENTS = [
    "word",
    "it's",
    "'",
    '"',
    '""',
    ",",
    ", ",
    ";",
    "|",
    "\t",
    " ",
    "\n",
    "\n\n",
    "\n# ",
    "\n%",
    "\\",
    "::",
    "é",
    "7",
]


@pytest.mark.parametrize("seed", range(120))
def test_output_of_csv_writer_is_read_exactly(seed, tmp_path):
    random = Random(seed)

    def generate_text():
        return (
            "x"
            + "".join(random.choices(TEXT_FRAGMENTS, k=random.randrange(8)))
            + f"z{random.randrange(10**9)}"
        )

    generators = random.choices(
        [generate_text, random.random, lambda: random.randrange(99)], k=random.randint(1, 4)
    )
    generators.insert(random.randint(0, len(generators)), generate_text)
    names = [f"column {letter}" for letter in "abcde"[: len(generators)]]
    rows = [[generate() for generate in generators] for _ in range(random.choice([3, 10, 150]))]
    writer = csv.writer(
        output := io.StringIO(),
        delimiter=random.choice(",,,;\t"),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        lineterminator=random.choice(["\n", "\r\n"]),
    )
    writer.writerows([names, *rows])
    table = read_content(tmp_path, output.getvalue())
    assert get_names(table) == names
    assert get_rows(table) == rows


@pytest.mark.parametrize(
    "name, row_count, names, number_column_count",
    [
        ("multiline_mail.csv", 40, "label,text", 0),
        ("one_numeric_header.csv", 8, "name,2019,score", 2),
        ("numbered_header.csv", 30, "Letter,1,2,3", 3),
        ("two_header_rows_ja.csv", 12, "年度,町名,住民数,店の数", 3),
        (
            "three_header_rows_ja.csv",
            12,
            "地域コード,町名," + ",".join(f"項目{kana}" for kana in "あいうえおかきく"),
            8,
        ),
        ("portal_export_ja.csv", 12, "地域 コード,地域,2030年,2031年", 3),
        ("thousands_ja.csv", 12, "地域,住民数,世帯数", 2),
        ("percent_comment.txt", 4, "x1,y", 2),
        ("spaces_then_tab.data", 12, "x1,x2,x3,x4,x5,y", 5),
        ("tab_header_space_rows.data", 12, "speed,gears,size,power,weight,time,year,place,name", 8),
        ("ratings_double_colon.dat", 70, "x1,x2,x3,y", 4),
        ("cp1252_deg.csv", 12, "Temp °C,Area m²", 2),
        ("eucjp.csv", 12, "名前,身長,体重", 2),
        ("table.csv.gz", 2, "a,b", 2),
    ],
)
def test_sample_has_expected_shape(name, row_count, names, number_column_count):
    table = read_table(TABLES / name)
    assert len(table) == row_count
    assert get_names(table) == names.split(",")
    assert sum(column.levels is None for column in table.columns) == number_column_count


def test_sample_has_expected_values():
    assert read_table(TABLES / "one_numeric_header.csv").get_column("2019").values.mean() == 6.5
    assert get_rows(read_table(TABLES / "thousands_ja.csv"))[0] == ["町0", 3523, 4440]
    assert np.mean(get_rows(read_table(TABLES / "percent_comment.txt")), axis=0) == pytest.approx([17.5, 5])
    assert sum(row.count(None) for row in get_rows(read_table(TABLES / "spaces_then_tab.data"))) == 1


def test_numbered_label_is_not_a_number_with_a_unit(tmp_path):
    assert get_rows(read_content(tmp_path, "sex,age\n1. Male,18\n1. Male,24\n"))[0] == ["1. Male", 18]


def test_only_legacy_encodings_are_noted(tmp_path):
    assert "EUC-JP" in get_notes(read_table(TABLES / "eucjp.csv"))
    assert "Shift-JIS" in get_notes(read_table(TABLES / "thousands_ja.csv"))
    assert "Windows-1252" in get_notes(read_table(TABLES / "cp1252_deg.csv"))
    assert get_notes(read_content(tmp_path, CLEAN)) == get_notes(read_content(tmp_path, "é" + CLEAN)) == ""


@pytest.mark.parametrize(
    "text, names, row_count",
    [
        ("#,name,speed\n1,Ant,45\n2,Bee,60\n4,Cat,80\n", "#,name,speed", 3),
        ("% fat,age\n12.5,23\n6.1,22\n25.3,40\n", "% fat,age", 3),
        ("# a,b\n1.5,2\n3.5,4\n", "a,b", 2),
        ("colour,size\n#ff0000,1\n#00ff00,2\n#0000ff,4\n", "colour,size", 3),
        ("country,2019\nPeru,3.5\nChad,1.25\nFiji,8.5\n", "country,2019", 3),
        ("name,2B,3B\nAnn,20,3\nBob,31,7\nCy,12,1\n", "name,2B,3B", 3),
        ("name,score\nAnn,absent\nBob,31\nCy,12\nDi,40\n", "name,score", 4),
        ("student,1,2,3\n101,50,60,70\n102,55,61,72\n103,40,60,90\n", "student,1,2,3", 3),
        ('size,name\n1,5" disk\n2,3" disk\n', "size,name", 2),
        ('text\n"hello, world"\n"a\nb"\nx y\n', "text", 3),
        ("text,kind\n# a title,ham\nhello,spam\nbye,ham\n", "text,kind", 3),
        ("a,b,c\n1,2,3\n4,5,7\nNote: estimated, not measured\n", "a,b,c", 2),
        (",東京,東京\n年月日,気温,気温\n,,品質\n" + "2006/1/1,3.6,8\n" * 9, "年月日,気温,気温 品質", 9),
        ("a,1,2,3\nb,4,5,6\nc,7,8,10\n", "x1,x2,x3,y", 3),
        ("0,1\n0.1,0.995\n0.2,0.98\n", "x1,y", 3),
        ("0\ncat\ndog\ncat\n", "0", 3),
        (",0\n0,1.5\n1,2.25\n2,4.5\n", "0", 3),
        ("0\n0.1\n0.2\n0.3\n", "y", 4),  # it may be a pandas Series, or a time column that starts at 0
        ("Oslo,1950,3\nLima,880,5\nBonn,2400,1\n", "x1,x2,y", 3),
    ],
)
def test_header_is_distinguished_from_first_row(text, names, row_count, tmp_path):
    table = read_content(tmp_path, text)
    assert get_names(table) == names.split(",")
    assert len(table) == row_count


@pytest.mark.parametrize("row_count", [100, 300])
@pytest.mark.parametrize(
    "line, cause",
    [
        ("1,2", "has 2 cells; expected 3"),
        ("1,2,3,4", "has 4 cells; expected 3"),
        ('"1,2', '(never closed|"1, 2)'),
    ],
)
def test_malformed_row_is_reported_with_its_line_number(line, cause, row_count, tmp_path):
    body = "5,6,7\n" * row_count
    with pytest.raises(InputError, match=rf"line {row_count + 2}\b.*{cause}"):
        read_content(tmp_path, f"a,b,c\n{body}{line}\n{body}")


def test_stray_quote_in_tab_separated_text_joins_no_rows(tmp_path):
    lines = [f"{'ham' if k % 2 else 'spam'}\tmessage number {k}\n" for k in range(400)]
    lines[200] = 'ham\t"unclosed, he wrote\n'
    lines[300] = 'ham\tshe said "yes" to it\n'
    assert get_rows(read_content(tmp_path, "".join(lines))) == [line.strip().split("\t") for line in lines]


def test_gzip_is_read_and_damage_is_named(tmp_path):
    content = gzip.compress(CLEAN.encode())
    assert get_rows(read_content(tmp_path, content, "table.csv.gz")) == NUMBERS
    with pytest.raises(InputError, match="damaged"):
        read_content(tmp_path, content[:-12], "table.csv.gz")


@pytest.mark.parametrize("name", ["ratings.dat", "ratings_double_colon.dat"])
def test_movies_dat_gives_titles(name, tmp_path):
    shutil.copy(TABLES / "ratings_double_colon.dat", tmp_path / name)
    (tmp_path / "movies.dat").write_bytes("100::Misérables, Les (1995)::Drama|War\n".encode("cp1252"))
    assert get_cells(read_table(tmp_path / name).columns[1])[:2] == ["Misérables, Les (1995)", "#102"]


def test_orange_flags_are_read_from_three_rows_or_prefixes(tmp_path):
    body = (TABLES / "orange_flags.tab").read_text().split("\n", 3)[3]
    prefixed = read_content(tmp_path, "mC#serial\tlength\tD#zone\ti#leak\tcD#grade\n" + body)
    for table in (read_table(TABLES / "orange_flags.tab"), prefixed):
        assert table.target_column == "grade"
        assert [column.name for column in table.columns if column.is_ignored] == ["serial", "leak"]
        assert get_rows(table)[0] == [10, 15, "2", 0, "1"]


@pytest.mark.parametrize(
    "name, separate_levels, merged_count",
    [("letters.csv", {"A", "a", "B", "b"}, 2), ("genotype.csv", {"AA", "Aa", "aa"}, 1)],
)
def test_significant_letter_case_is_kept(name, separate_levels, merged_count):
    table = read_table(TABLES / name)
    assert set(table.columns[-1].levels) == separate_levels
    assert "--label-case merge" in get_notes(table)
    assert len(read_table(TABLES / name, label_case="merge").columns[-1].levels) == merged_count


@pytest.mark.parametrize(
    "labels", [["Cat", "dog", "cat", "DOG"], ["M", "f", "m", "F"], ["A", "B"] * 20 + ["a"]]
)
def test_merged_spellings_are_reported(labels, tmp_path):
    text = "size,kind\n" + "".join(f"{k},{label}\n" for k, label in enumerate(labels))
    table = read_content(tmp_path, text)
    assert table.get_column("kind").levels == tuple(sorted(labels[:2], key=str.lower))
    assert f"{labels[0]} / {labels[0].lower()}" in get_notes(table)
    assert get_cells(read_content(tmp_path, text, label_case="keep").get_column("kind")) == labels


@pytest.mark.parametrize(
    "text, marker",
    [
        ("a,b\n1,5\n2,-200\n3,-200.0\n4,7\n", "-200"),
        ("a;b\n1,5;5\n2;-200\n3;-200,0\n4;7\n", "-200"),
        ("a;b\n1,5;5\n2;-99,9\n3;-99,90\n4;7\n", "-99.9"),
        ("a,b\n1,5\n2,absent\n3,ABSENT\n4,7\n", "absent"),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n1,5\n2,-200\n3,-200.0\n4,7\n", "-200"),
        (
            "@relation r\n@attribute a real\n@attribute b real\n@data\n1,5\n2,absent\n3,absent\n4,7\n",
            "absent",
        ),
    ],
)
def test_missing_marker_matches_by_value_or_in_any_case(text, marker, tmp_path):
    assert get_cells(read_content(tmp_path, text, missing=marker).get_column("b")) == [5, None, None, 7]


def test_transpose_reads_columns_as_rows(tmp_path):
    path = TABLES / "films_by_users_Y.csv"
    assert get_rows(read_table(path, transpose=True)) == np.loadtxt(path, delimiter=",").T.tolist()
    table = read_content(tmp_path, "Survey\n\nsize,1.5,2,4\nkind,cat,dog,cat\nage,3,,9\n", transpose=True)
    assert get_names(table) == ["size", "kind", "age"]
    assert get_rows(table) == [[1.5, "cat", 3], [2, "dog", None], [4, "cat", 9]]


def test_generated_names_do_not_collide_with_given_ones(tmp_path):
    assert len(set(get_names(read_content(tmp_path, "a,a,a (2),,x4\n1,2,3,4,5\n6,7,8,9,1\n")))) == 5


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["two\nlines", "a,1\nb", "word"])
def test_large_file_with_text_is_read_exactly_and_without_warning(text, tmp_path):
    """pandas parses such a file in blocks, and the codes look like numbers in all but the last."""
    row_count = delimited.MIN_PARALLEL_BYTES // 12
    codes = [f"0{k % 7}" for k in range(row_count - 1)] + ["other"]
    cell = f'"{text}"' if "\n" in text else text
    lines = (f"{code},{k},{cell}\r\n" for k, code in enumerate(codes))
    code_column, count_column, text_column = read_content(
        tmp_path, "code,count,text\r\n" + "".join(lines)
    ).columns
    assert np.array(code_column.levels, object)[code_column.values.astype(int)].tolist() == codes
    assert count_column.levels is None
    np.testing.assert_array_equal(count_column.values, np.arange(row_count))
    assert text_column.levels == (text,)
    np.testing.assert_array_equal(text_column.values, np.zeros(row_count))
