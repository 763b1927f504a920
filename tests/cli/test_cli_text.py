"""Delimited text as people save it."""

import gzip
import math
import random
from pathlib import Path

import numpy as np
import pytest

# Each holds the points (0, 0), (1.5, 2) and (1.5, 8), or a shifted copy.
SAME_POINTS = {
    "plain": "0,0\n1.5,2\n1.5,8\n",
    "header": "x,y\n0,0\n1.5,2\n1.5,8",
    "bom and crlf": "\ufeffx,y\r\n0,0\r\n1.5,2\r\n1.5,8\r\n",
    "cr": "a,b\r0,0\r1.5,2\r1.5,8\r",
    "tabs": "0\t0\n1.5\t2\n1.5\t8\n",
    "aligning tabs": "0\t\t0\n1.5\t2\n1.5\t\t\t8\n",
    "blanks": "  0   0 \n 1.5 \t2\n1.5 8\n",
    "pipes": "a|b\n0|0\n1.5|2\n1.5|8\n",
    "comma and space": "0, 0\n1.5, 2\n1.5, 8\n",
    "comma and tab": "0,\t0\n1.5,\t2\n1.5,\t8\n",
    "semicolons": "a;b\n0;0\n1,5;2\n1,5;8\n",
    "blanks and decimal commas": "0 0\n1,5 2\n1,5 8,0\n",
    "quoted decimal commas": 'a,b\n0,0\n"1,5",2\n"1,5",8\n',
    "thousands": 'x,y\n"1,000",0\n"1,001.5",2\n"1,001.5",8\n',
    "thousands points": "x;y\n1.000;0\n1.001,5;2\n1.001,5;8\n",
    "thousands spaces": "x\ty\n1 000,0\t0\n1 001,5\t2\n1\u00a0001,5\t8\n",
    "signs and exponents": "+0,\u22122\n1.5D+00,0e0\n15e-1,+6.\n",
    "all quoted": '"x","y"\n"0","0"\n"1.5","2"\n"1.5","8"\n',
    "trailing delimiter": "x,y,\n0,0,\n1.5,2,\n1.5,8,\n",
    "titles": "Survey of 2024\nNorth field, second visit\n\nx,y\n0,0\n1.5,2\n1.5,8\n",
    "padded title": "Survey,,\nExported,2024,\nname,a,b\np,0,0\nq,1.5,2\nr,1.5,8\n",
    "title with semicolon": "Plot; 7\n0,0\n1.5,2\n1.5,8\n",
    "sep line": "sep=;\nx;y\n0;0\n1.5;2\n1.5;8\n",
    "units": "x,y\n(m),[m]\n0,0\n1.5,2\n1.5,8\n",
    "comments": "# one\n% two\n0 0\n// three\n1.5 2 # four\n#9 9\n1.5 8\n",
    "many comments": "# a remark, 1, 2\n" * 40000 + "0,0\n1.5,2\n1.5,8\n",
    "empty rows": "x,y\n\n0,0\n,\n1.5,2\n  \n1.5,8\n\n",
    "text columns": 'name,a,day,b\n"p, ""q""",0,1/2/24,0\n"r\ns",1.5,24-1-3,2\n5" t,1.5,,8\n',
    "names with numbers": "name\ta\tb\nPoint 1\t0\t0\nPoint 2\t1.5\t2\nPoint 3\t1.5\t8\n",
    "names with blanks last": "0 0 Rome\n1.5 2 New York\n1.5 8 Oslo\n",
    "ids": "CustomerID,a,b\n17,0,0\n4,1.5,2\n99,1.5,8\n",
    "labels": "a,b,class\n0,0,1\n1.5,2,2\n1.5,8,1\n",
    "targets": "a,b,target\n0,0,1\n1.5,2,2\n1.5,8,1\n",
    "other numbers": "population,X (m),Y (m)\n5,0,0\n70,1.5,2\n9,1.5,8\n",
    "pandas": ",0,1\n0,0.0,0.0\n1,1.5,2.0\n2,1.5,8.0\n",
    "years": "name,2019,2020\np,0,0\nq,1.5,2\nr,1.5,8\n",
    "r csv": '"","a","b"\n"1",0,0\n"2",1.5,2\n"3",1.5,8\n',
    "r csv reversed": '"b","a",""\n0,0,"1"\n2,1.5,"2"\n8,1.5,"3"\n',
    "r table": '"a" "b"\n"7" 0 0\n"3" 1.5 2\n"9" 1.5 8\n',
    "savetxt header": "# id x y\n7 0 0\n3 1.5 2\n9 1.5 8\n",
    "molecule": "3\nwater at 300 K\nO 0 0 0\nH 1.5 2 0\nH 1.5 8 0\n",
    "unused column": "a,b,notes\n0,0,\n1.5,2,\n1.5,8,\n",
    "total": "name,a,b\np,0,0\nq,1.5,2\nr,1.5,8\nTotal,3,10\n",
}

FAULTS = {
    "1,1\n4\n2,2\n": "line 2, column 2",
    "4\n1,1\n2,2\n": "line 1, column 2",
    "1 1\n4\n2 2\n": "line 2, column 2",
    "1,1\n4\n5\n": "line 2, column 2",
    "1,1\n2,2,2\n3,3\n": "line 2, column 3",
    "1.5;2.5\n3,4\n5,6\n7,8\n": "line 1, column 1",
    "1.5,2.5\n3.5;4.5\n": "line 1, column 1",
    "x,y\n1\n2\n": "line 2",
    "x,y\n1,5,2,5\n": "--decimal",
    "x,y\n1,\n2,2\n": "line 2, column 2 (y): the value is missing",
    "a,b\n1,\n2,\n": "line 2, column 2 (b)",
    "1,2,NA\n3,4,NA\n": "line 1, column 3",
    "NA,NA\n1,2\n3,4\n": "line 1, column 1",
    "1,abc\n2,3\n4,5\n": "line 1, column 2",
    "1,1\n2,abc\n3,def\n": "line 2, column 2",
    "x,y\nabc,def\n1,2\n": "line 2, column 1",
    "x,y\nabc,def\n": "line 2, column 1",
    "a,b\n1 m,2\n3 m,4\n": "line 2, column 1",
    "0,0\nNaN,1\n": "line 2, column 1: 'NaN' is not a finite",
    "0,0\n1,-inf\n": "line 2, column 2",
    "0,0\n1,1e999\n": "range",
    "0,0\n1,1e-999\n": "range",
    "0,0\n0x10,1\n": "line 2, column 1",
    "1;2\n#DIV/0!;3\n4;5\n": "line 2, column 1",
    'n,x,y\n"a\r\nb",1,2\nc,3,?\n': "line 4, column 3",
    "1,5;2\n2.5;3\n4,5;1\n": "line 2, column 1",
    "1,234\t5\n2,345\t6\n": "--decimal",
    "x,y,z,w\n1,2,3,4\n": "--columns",
    "x,y,lat,lon\n1,2,3,4\n": "--columns",
    "1 37 52\n2 49 49\n3 52 64\n4 20 26\n5 40 30\n": "--columns",
    "0,1\n" + "0.5,0.25\n" * 10: "--input-header",
    "n,x,y\n#1,0,0\nb,1,1\n": "line 2",
    "4\ntitle\nO 0 0 0\nH 1 0 0\n": "line 1",
    "Dear reader\nthis is a letter\n": "no column of numbers",
    "1,2,\n" * 2000 + "1,2,3\n": "line 2001, column 3",
    "1,2\n" * 100000 + "1,b\n": "line 100001, column 2",
}


def save(text, name="in.csv"):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize("form", SAME_POINTS)
def test_forms(emst, form):
    edges = emst.run("tree", save(SAME_POINTS[form]), "-o", "-").stdout
    assert edges == "u,v,length\n0,1,2.5\n1,2,6\n"


@pytest.mark.parametrize("text", FAULTS, ids=lambda text: repr(text[:30]))
def test_faults(emst, text):
    message = emst.refusal("tree", save(text))
    assert "in.csv" in message and FAULTS[text] in message


@pytest.mark.parametrize(
    ("text", "flags", "total"),
    [
        ("1,234\t0\n2,234\t0\n", "--decimal ,", 1),
        ("1,234\t0\n2,234\t0\n", "--decimal .", 1000),
        ("1,5\n3,5\n", "--decimal ,", 2),
        ("0:0\n3:4\n", "--delimiter :", 5),
        ("9,9\n0,0\n3,4\n", "--skip 1", 5),
        ("9,9\n0,0\n3,4\n", "--input-header yes", 5),
        ("0,1\n" + "0.5,1.0\n" * 10, "--input-header no", 0.5),
        ("x,y,z,w\n0,0,0,0\n1,1,1,1\n", "--columns all", 2),
        ("x,y,z,w\n0,0,0,0\n1,3,1,4\n", "--columns W,2", 5),
        ("0,0,0,a\n1,3,4,b\n", "--columns 2-3", 5),
        ("0,3,3\n0,4,5\n", "--transpose yes", 6),
        ("0,0,0\n1,0,0\n2,0,0\n3,0,0\n4,0,0\n", "", 4),
        ("1 0.5 0\n2 0.5 3\n3 0.5 1\n4 0.5 7\n5 0.5 2\n", "", 7),
        ("7\n0\n3\n", "", 7),
        ("x,y\n", "", 0),
        ("", "", 0),
    ],
)
def test_flags_settle_the_reading(emst, text, flags, total):
    assert emst.summary("tree", save(text), *flags.split())["total_length"] == pytest.approx(total)


@pytest.mark.parametrize(
    ("columns", "words"),
    [("x,q", "there are x, y"), ("3", "from 1 to 2"), ("0,1", "from 1 to 2"), ("x,1", "twice")],
)
def test_wrong_columns(emst, columns, words):
    assert words in emst.refusal("tree", save("x,y\n1,2\n"), "--columns", columns)


def test_the_summary_tells_what_was_passed_over(emst):
    summary = emst.summary("tree", save("Title\nid,town,lon,lat\n1,a,0,0\n,,,\n\n2,b,3,4\n\n"))
    assert summary["columns"] == "lon, lat"
    assert summary["columns_passed"] == "id (ids), town (text)"
    assert (summary["empty_rows"], summary["title_lines"]) == (2, 1)
    assert "--sphere" in summary["note"]


def test_other_encodings(emst):
    Path("latin.csv").write_bytes("name,x,y\nKöln,0,0\nNîmes,3,4\n".encode("latin-1"))
    assert emst.summary("tree", "latin.csv")["total_length"] == 5
    Path("wide.csv").write_bytes("0,0\n3,4\n".encode("utf-16"))
    assert "UTF-16" in emst.refusal("tree", "wide.csv")


@pytest.mark.parametrize("seed", range(6))
def test_rows_that_cross_the_window(emst, seed):
    """Every value and line end lands somewhere on the edge of a buffer."""
    draw = random.Random(seed)
    points = [[draw.gauss(0, 10 ** draw.randint(-3, 3)) for _ in range(2)] for _ in range(30000)]
    ending, delimiter = ["\n", "\r\n", "\r"][seed % 3], ",;\t "[seed % 4]
    names = ['"a""b"', f'"c{ending}d"', "e"]
    rows = [delimiter.join([draw.choice(names), repr(x), repr(y)]) for x, y in points]
    Path("in.gz").write_bytes(gzip.compress(ending.join(rows).encode(), 1))
    np.save("in.npy", points)
    assert (
        emst.run("tree", "in.gz", "-o", "-").stdout == emst.run("tree", "in.npy", "-o", "-").stdout
    )
    assert emst.summary("tree", "in.gz")["empty_rows"] == 0


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ("0,179\n0,-179\n", 2),
        ("lon,lat\n179,0\n-179,0\n", 2),
        ("x,y\n100,0\n100,90\n", 90),
        ("90,10\n90,-120\n", 0),
        ("10,180\n10,-180\n", 0),
        ("0,0\n0,180\n", 180),
    ],
)
def test_sphere(emst, text, degrees):
    total = emst.summary("tree", save(text), "--sphere")["total_length"]
    assert total == pytest.approx(6371.0088 * math.radians(degrees), rel=1e-12, abs=0)


def test_sphere_faults(emst):
    assert "line 2, column 1" in emst.refusal("tree", save("0,0\n120,30\n"), "--sphere")
    assert "--columns" in emst.refusal("tree", save("0,0,0\n1,2,3\n"), "--sphere")


@pytest.mark.parametrize(
    ("text", "forest"),
    [
        ("10 30 2\n30 -5 1\n", "-5,30,1\n10,30,2\n"),
        ("9007199254740993,9007199254740992,1\n", "9007199254740992,9007199254740993,1\n"),
        ("1A,2B,3\n", "1A,2B,3\n"),
        ("1.0e+00 2.0e+00 5.0e-01\n", "1,2,0.5\n"),
        ("weight,target,source,year\n4,1,2,1999\n", "1,2,4\n"),
        (",a,b,c\n0,5,6,1\n1,6,7,2\n", "5,6,1\n6,7,2\n"),
        ('"#a, b","c ""d""",1\n', '"#a, b","c ""d""",1\n'),
    ],
)
def test_edge_lists(emst, text, forest):
    assert emst.run("graph", save(text), "--no-header", "-o", "-").stdout == forest


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0,1,4\n1,x,2\n", "line 2, column 2"),
        ("0,1,4\n1,2\n", "line 2, column 3"),
        ("0.5,1,4\n", "emst tree"),
        ("0,1\n1,2\n", "weight"),
        ("5,0,1,4\n7,1,2,2\n", "--columns"),
    ],
)
def test_edge_list_faults(emst, text, words):
    assert words in emst.refusal("graph", save(text))
