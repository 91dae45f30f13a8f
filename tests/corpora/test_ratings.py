import openpyxl
import pandas as pd
import pytest

from earmark.core.errors import EarmarkError
from earmark.corpora import tables
from earmark.corpora.matching import FileIndex
from earmark.corpora.ratings import RatingsFormat, read_ratings

CLEAN = "file,system,speaker,mos\na/007.wav,01,José,3.25\nb/008.wav,02,Zoë,4\n"
EXPECTED = [["a/007", "01", "José", 3.25], ["b/008", "02", "Zoë", 4]]
SEMICOLONS = CLEAN.replace(",", ";").replace("3.25", "3,25")


@pytest.fixture
def ratings(tmp_path):
    def read(content, name="ratings.csv", **form):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ratings(tmp_path / name, RatingsFormat(**form))

    return read


def essentials(clips):
    return clips[["id", "system", "group", "mos"]].to_numpy().tolist()


AS_SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": SEMICOLONS,
    "separator line": f"sep=;\n{SEMICOLONS}",
    "quoted decimal comma": CLEAN.replace("3.25", '"3,25"'),
    "header case": CLEAN.replace("file,system,speaker,mos", "File Name,SYSTEM ,Speaker,MOS"),
    "blank rows": CLEAN.replace("\nb", "\n\n,,,\n  \nb") + "\n\n",
    "title": f"Listening test, May\n\n{CLEAN}",
    "Windows paths": CLEAN.replace("a/", ".\\a\\").replace("b/", "b\\"),
    "two tables joined": CLEAN.replace("\nb", "\nfile,system,speaker,mos\nb"),
    "full-width digits": CLEAN.replace("3.25", "\uff13\uff0e\uff12\uff15"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(ratings, form):
    assert essentials(ratings(AS_SAVED[form])) == EXPECTED


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "ratings.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Scores")
    for row in (["May"], [], ["File", "System", "MOS"], [7, "a", 3.25], ["008", None, "4,5"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    sheet.merge_cells("B4:B5")
    book.save(path)
    clips = read_ratings(path, RatingsFormat())[["id", "system", "mos", "row"]]
    assert clips.to_numpy().tolist() == [["007", "a", 3.25, 4], ["008", "a", 4.5, 5]]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(EarmarkError, match="choose one of its sheets: Scores, Scores Copy"):
        read_ratings(path, RatingsFormat())
    assert len(read_ratings(path, RatingsFormat(sheet="Scores"))) == 2


def test_single_votes_on_another_scale_become_means_from_one_to_five(ratings):
    votes = "take,who,OVRL,SIG,BAK\nx,01,0,100,50\ny,01,75,0,0\nx,02,50,50,50\n"
    clips = ratings(votes, columns={"file": "take", "listener": "who"}, scale=(0, 100))
    x = clips.set_index("id").loc["x"]
    assert x[["mos", "sig", "bak", "votes", "listeners"]].tolist() == [
        2,
        4,
        3,
        [1, 3],
        ["01", "02"],
    ]
    assert x["mos_std"] == pytest.approx(2**0.5) and pd.isna(clips["mos_std"][1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "Title\n\nfile,mos\na,3\n\nb,4875\n",
            "row 6: the rating 4875 of 'b' is outside the scale, 1 to 5",
        ),
        ("file,mos\na,3,5\n", "row 2: it has 3 cells and the header has 2.*decimal comma"),
        ("file,mos,\na,3,5\n", "row 2: it has 3 cells and the header has 2.*decimal comma"),
        ("file,mos,note\na,3,5,x\n", "row 2: it has 4 cells"),
        ("file,mos\na,good\nb,inf\n", r"row 2: the rating 'good' is not a number \(2 rows"),
        ("file,mos\na,\n", "row 2: 'a' has no rating"),
        ("file,mos\n,3\n", "row 2: no file is named"),
        ('file,mos\n"a,3\nb",4\n', "row 2: a cell runs over several lines"),
        ('file,mos,note\na,3,"x\nb,4,y\n', "cannot be read as a table.*quote"),
        ("file,mos,split\na,3,holdout\n", "row 2: the split 'holdout' is not train, val or test"),
        ("file,mos,system\na,3,x\na,4,y\n", "system 'x' in row 2 and 'y' in row 3"),
        ("file,mos,MOS\na,3,4\n", "more than one column called 'mos'"),
        ("file,grade\na,3\n", "header with the file .* and the rating .*nearest is: file, grade"),
        ("file,mos\n", "a header and no rows"),
        ("", "is empty"),
    ],
)
def test_a_table_that_is_wrong_or_ambiguous_gets_its_cause(ratings, content, message):
    with pytest.raises(EarmarkError, match=message):
        ratings(content)


def test_other_kinds_of_file_and_huge_ones_are_refused(ratings, monkeypatch):
    with pytest.raises(EarmarkError, match="cannot be read as an Excel workbook"):
        ratings(CLEAN, "ratings.xlsx")
    with pytest.raises(EarmarkError, match=r"save it as \.xlsx"):
        ratings(CLEAN, "ratings.xls")
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1e-5)
    with pytest.raises(EarmarkError, match="larger than the limit"):
        ratings(CLEAN)


def test_a_name_finds_its_file_and_never_another_systems():
    index = FileIndex(["a/1.flac", "b/1.wav", "b/2.wav", "b/2.mp3", "b/v1.5.wav"])
    assert index.find("C:\\Users\\me\\A\\1.WAV") == "a/1.flac"
    assert (index.find("2.mp3"), index.find("v1.5")) == ("b/2.mp3", "b/v1.5.wav")
    assert index.find("a/2.wav") is None
    for name in ("1", "1.wav"):
        with pytest.raises(EarmarkError, match=r"could be a/1\.flac or b/1\.wav"):
            index.find(name)
