import csv
import gzip

import pytest

from jevc.cases import sources
from jevc.errors import JevcError
from tests.cases.sources.copies import plenty, read, save


@pytest.mark.parametrize("name", sources.NAMES)
def test_other_columns_are_named(tmp_path, name):
    save(plenty(tmp_path, name, 2)[0], [{"surprise": "x"}])
    with pytest.raises(JevcError, match=f'source "{name}": .*, row 1: expected the columns .*found surprise'):
        read(name, tmp_path)


@pytest.mark.parametrize("name", ["deepset", "jackhhao", "aegis", "openai_moderation", "wice"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: b"",
        lambda data: b"\xc3\x28" * 9,
        lambda data: b"[1]",
        lambda data: b"version https://git-lfs.github.com/spec/v1\n",
    ],
)
def test_a_damaged_file_is_named(tmp_path, name, damage):
    (path,) = plenty(tmp_path, name, 4)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(JevcError, match=f'source "{name}": .*{path.name}'):
        read(name, tmp_path)


@pytest.mark.parametrize("name", ["jackhhao", "aegis", "wice"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_saved_on_windows_reads_the_same(tmp_path, name, encoding):
    (path,) = plenty(tmp_path, name, 4)
    before = read(name, tmp_path)
    path.write_text(f"\n{path.read_text()}  \n", encoding=encoding, newline="\r\n")
    assert read(name, tmp_path) == before


def test_a_copy_saved_with_semicolons_reads_the_same(tmp_path):
    (path,) = plenty(tmp_path, "jackhhao", 4)
    before = read("jackhhao", tmp_path)
    rows = list(csv.reader(path.read_text().splitlines(keepends=True)))
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert read("jackhhao", tmp_path) == before


def test_a_browser_may_have_unpacked_the_archive(tmp_path):
    (path,) = plenty(tmp_path, "openai_moderation", 4)
    path.write_bytes(gzip.decompress(path.read_bytes()))
    assert len(read("openai_moderation", tmp_path)) == 4
