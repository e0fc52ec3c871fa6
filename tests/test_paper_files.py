"""Inputs, packages, encodings and archives, and the files that are not read."""

import gzip
import io
import tarfile
import zipfile

import pytest
from papers import notices, paper, prose, rows, signs, write

from proofcheck.language.latex import limits
from proofcheck.language.latex.limits import Refusal
from proofcheck.language.latex.reading import read_document


def read(folder, files, main="main.tex", root=None):
    write(folder, files)
    return read_document(folder / main, root)


def test_every_way_to_input_a_file(tmp_path):
    body = "\\input{a}\\include{\\dir/b.tex}\\input c\n\\import{parts/}{d}\\subfile{parts/f}\\[ z = \\k \\]"
    files = {
        "main.tex": paper(body, r"\def\dir{parts}\usepackage[x]{amsmath,style/mine}").replace("article", "own"),
        "own.cls": r"\LoadClass{article}\def\k{7}\def\section{\@startsection{x}}\if@twocolumn\else\fi",
        "style/mine.sty": "\\newcommand{\\m}{8}\\endinput\n\\def\\m{9}",
        "a.tex": r"\[ a = \m \]",
        "parts/b.tex": "\n\\[ b = 1 \\]",
        "c.tex": r"\[ c = 1 \]",
        "parts/d.tex": r"\subimport{deep/}{e}",
        "parts/deep/e.tex": r"\[ e = 1 \]",
        "parts/f.tex": "\\documentclass[../main]{subfiles}\n\\begin{document}\\[ f = \\m \\]\\end{document}\\[ x \\]",
    }
    document = read(tmp_path, files)
    assert rows(document) == ["a=8", "b=1", "c=1", "e=1", "f=8", "z=7"]
    places = ["a.tex:1", "parts/b.tex:2", "c.tex:1", "parts/deep/e.tex:1", "parts/f.tex:2", "main.tex:4"]
    assert (signs(document), notices(document)) == (places, [])
    assert rows(read_document(tmp_path / "parts/f.tex", tmp_path)) == ["f=8"]


def test_a_chapter_takes_the_preamble_of_the_root_that_it_names(tmp_path):
    files = {"main.tex": paper(r"\[ x \]", r"\def\k{7}"), "one.tex": "% !TEX root = main.tex\n\\[ a = \\k \\]"}
    assert rows(read(tmp_path, files, "one.tex")) == ["a=7"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (r"\input{gone}", "main.tex:3: the input gone is missing"),
        (
            r"\input{loop}",
            "loop.tex:1: the inputs form a cycle, which is not followed: main.tex -> loop.tex -> main.tex",
        ),
        (r"\input{../beside}", "main.tex:3: ../beside.tex is outside the paper's folder"),
        (r"\input{TOP/beside}", "beside.tex is outside the paper's folder"),
        (r"\input{link}", "main.tex:3: link.tex is outside the paper's folder"),
        (r"\usepackage{../beside}", "main.tex:3: ../beside.sty is outside the paper's folder"),
        (r'\input{|"touch made"}', "main.tex:3: this input is the output of a program"),
    ],
)
def test_an_input_that_is_not_read_is_named_and_the_rest_runs(tmp_path, command, message):
    main = paper(command.replace("TOP", tmp_path.as_posix()) + r"\[ a = b \]")
    write(tmp_path, {"beside.tex": r"\[ x = y \]", "paper/main.tex": main, "paper/loop.tex": r"\input{main}"})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "beside.tex")
    document = read_document(tmp_path / "paper/main.tex")
    (notice,) = notices(document)
    assert message in notice
    assert rows(document) == ["a=b"]


def test_a_root_widens_the_folder(tmp_path):
    files = {"beside.tex": r"\[ x = y \]", "paper/main.tex": paper(r"\input{../beside}")}
    assert signs(read(tmp_path, files, "paper/main.tex", tmp_path)) == ["../beside.tex:1"]


def test_inputs_that_multiply_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 100)
    files = {f"{k}.tex": f"\\input{{{k + 1}}}" * 9 for k in range(9)} | {"9.tex": "x"}
    with pytest.raises(Refusal, match="inputs more than 100 files"):
        read(tmp_path, files, "0.tex")


TEXT = paper("Soit $x$ déjà % é\n  là.\n\n\\[ a\n = 2 × b \\]", r"\usepackage[ENCODING]{inputenc}")


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("ENCODING", "latin1").encode("latin-1"),
        TEXT.replace("ENCODING", "latin1").encode(),
        TEXT.replace("ENCODING", "cp850").encode("cp850"),
        TEXT.replace("a\n =", "a\n\N{NO-BREAK SPACE}=\N{ZERO WIDTH SPACE}").encode(),
        TEXT.encode().replace("% é".encode(), b"% \xff"),
    ],
)
def test_files_as_people_save_them_read_the_same(tmp_path, content):
    document = read(tmp_path, {"main.tex": content})
    assert (prose(document), rows(document), signs(document)) == (
        ["Soit $x$ déjà là."],
        [r"a=2\times b"],
        ["main.tex:7"],
    )


def test_an_input_may_declare_the_encoding_of_the_main_file(tmp_path):
    main = paper(r"\[ a × b \]", r"\input{head}").encode("latin-1")
    assert rows(read(tmp_path, {"main.tex": main, "head.tex": r"\usepackage[latin1]{inputenc}"})) == [r"a\times b"]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def tarred(files, links=()):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return content.getvalue()


PROJECT = {
    "work/letter.tex": paper("Dear editor, here is a long letter about our paper."),
    "work/article.tex": paper(r"\input{parts/a}"),
    "work/parts/a.tex": "The paper is longer than the letter, with this part.\n\\[ a = b \\]",
    "work/old/main.tex": paper(r"\[ x = y \]"),
}


@pytest.mark.parametrize(("name", "pack"), [("p.zip", zipped), ("p.tar.gz", tarred)])
def test_the_main_file_of_an_archive_is_found(tmp_path, name, pack):
    assert signs(read(tmp_path, {name: pack(PROJECT)}, name)) == ["parts/a.tex:2"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_one_file_that_is_only_compressed(tmp_path):
    assert rows(read(tmp_path, {"p.gz": gzip.compress(paper(r"\[ a = b \]").encode())}, "p.gz")) == ["a=b"]


def test_an_archive_reads_nothing_outside_itself(tmp_path):
    packed = tarred({"main.tex": paper(r"\input{link}\input{../beside}\input{beside}")}, [("link.tex", "beside.tex")])
    document = read(tmp_path, {"p.tgz": packed, "beside.tex": r"\[ x = y \]"}, "p.tgz")
    assert not rows(document)
    causes = ("is a link", "is outside the archive", "is missing")
    assert all(cause in notice for cause, notice in zip(causes, notices(document), strict=True))


@pytest.mark.parametrize(("name", "pack"), [("p.zip", zipped), ("p.tar.gz", tarred)])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (PROJECT | {"../up.tex": "x"}, "a path that leaves its folder: ../up.tex"),
        (PROJECT | {"big.pdf": "0" * 2_000_000}, "more than 1 MB"),
        ({f"{k}.tex": "" for k in range(30)}, "more than 20 files"),
        ({"a.tex": "x", "b.tex": "y"}, "no .tex file in it has"),
    ],
)
def test_an_archive_is_refused(tmp_path, monkeypatch, name, pack, files, cause):
    monkeypatch.setattr(limits, "MOST_ARCHIVE_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "MOST_FILES", 20)
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, {name: pack(files)}, name)


@pytest.mark.parametrize(("name", "pack"), [("p.zip", zipped), ("p.tar.gz", tarred)])
def test_a_damaged_archive_is_refused(tmp_path, name, pack):
    with pytest.raises(Refusal, match="no archive that can be read"):
        read(tmp_path, {name: pack(PROJECT)[:-40]}, name)
