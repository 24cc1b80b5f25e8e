import pytest

COMMAS = "id;n;m\n1;1.500;2,5\n2;2.250;3,5\n"
MIXED = {"a.csv": "id,v\n1,1.125\n2,2.375\n", "b.csv": "id;v\n3;1.250,5\n"}


@pytest.mark.parametrize(
    ("text", "expression", "more", "expected"),
    [
        (COMMAS, "n * 2", {}, [("1500", "3000"), ("2250", "4500")]),
        (COMMAS, "n / 4000", {"decimal_mark": "comma"}, [("1500", "0.375"), ("2250", "0.5625")]),
        (COMMAS + "3;many;1\n", "n * 2", {}, [("1500", "3000"), ("2250", "4500")]),
        ('id,n\n1,"1,234"\n2,"1,000,000"\n', "n * 2", {}, [("1234", "2468"), ("1000000", "2000000")]),
        ("id,n\n1,NA\n2,5\n", "n * 2", {}, [("", ""), ("5", "10")]),
        ("id,n\n1,-9\n2,5\n", "n * 2", {"dataset": {"missingValues": ["", "-9"]}}, [("", ""), ("5", "10")]),
        ("id,n\n1,no\n2,yes\n", "1 if n else 0", {}, [("false", "0"), ("true", "1")]),
        (
            "id,n\n1,13/02/2024\n2,01/03/2023\n",
            "n > '2024-01-01'",
            {},
            [("2024-02-13", "true"), ("2023-03-01", "false")],
        ),
        ("id;n\n1;1,5\n", "concat(n, 'a')", {"dataset": {"fields": {"n": {"type": "string"}}}}, [("1,5", "1,5a")]),
        (
            "id;n\n1;1.500\n",
            "n * 2",
            {"dataset": {"fields": {"n": {"type": "number", "decimalChar": ",", "groupChar": "."}}}},
            [("1500", "3000")],
        ),
    ],
)
def test_expressions_see_the_values_that_are_delivered(bench, text, expression, more, expected):
    bench.write({"a.csv": text}, transform={"compute": {"x": expression}}, **more).made()
    assert [(row["n"], row["x"]) for row in bench.rows()] == expected


def test_each_document_has_its_own_decimal_mark(bench):
    outcome = bench.write(MIXED, every="day").build()
    assert (outcome.status, "a.csv" in outcome.stderr, "b.csv" in outcome.stderr) == (2, True, True)
    bench.write(decimal_mark="point").made()
    assert [row["v"] for row in bench.rows()] == ["1.125", "2.375", "1250.5"]


def test_a_declared_number_keeps_its_point_beside_a_document_with_commas(bench):
    files = {"a.dat": '[{"id": 1, "V": 1.125}]', "b.dat": "id;v\n2;1.250\n"}
    bench.write(files, source={"file": "*.dat"}, decimal_mark="comma").made()
    assert [row["V"] for row in bench.rows()] == ["1.125", "1250"]
