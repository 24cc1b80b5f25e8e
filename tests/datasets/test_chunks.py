import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.options import ReadOptions
from shared.datasets.rows import Row
from shared.datasets.tables import Table

ODD_LINES = ["", ",,", " , ,", "1,2", "1,2,3,4", '1,"a,b",3', '1,"a\nb",3', '1,"open,3', "id,x,y", "id,2,3", "1,\0,3"]


@pytest.mark.parametrize("options", [{}, {"header_rows": 0}, {"repeated_headers": True}, {"skip": 1}])
@given(odd=st.dictionaries(st.integers(70, 399), st.sampled_from(ODD_LINES)), end=st.sampled_from(["\n", "\r\n", "\r"]))
def test_chunks_hold_the_same_rows_as_iteration(tmp_path_factory, options, odd, end):
    path = tmp_path_factory.getbasetemp() / "chunks.csv"
    path.write_text(end.join(["id,x,y", *(odd.get(n, f"{n},é{n},") for n in range(400))]), "utf-8", newline="")
    table, rows = Table(path, path.name, ReadOptions(**options)), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shared.datasets.chunks.CHUNK_CELLS", 21)
        patch.setattr("shared.datasets.chunks.FEWEST_ROWS", 1)
        for lines, columns, set_aside in table.chunks():
            rows += [Row(line, cells) for line, *cells in zip(lines, *columns, strict=True)] + set_aside
    assert sorted(rows, key=lambda row: row.line) == list(table)
