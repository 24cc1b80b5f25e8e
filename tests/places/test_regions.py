import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import BadInput
from shared.places.regions import Point, Regions, read_regions


def ring(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def feature(code, *polygons):
    return {"properties": {"NUTS_ID": code}, "geometry": {"type": "MultiPolygon", "coordinates": list(polygons)}}


# A synthetic map: a town in the hole of its district, which has an island, and a Greek neighbour to the east.
TOWN = ring(10.4, 50.4, 10.6, 50.6)
FEATURES = [
    feature("DE", [ring(10, 50, 11, 51)]),
    feature("DE111", [TOWN]),
    feature("DE112", [ring(10, 50, 11, 51), TOWN], [ring(8, 50, 8.2, 50.2)]),
    feature("EL301", [ring(11, 50, 12, 51)]),
]
MAP = Regions(FEATURES, "2024")


@pytest.mark.parametrize(
    ("point", "code"),
    [
        (Point(50.5, 10.5), "DE111"),
        (Point(50.2, 10.2), "DE112"),
        (Point(50.1, 8.1), "DE112"),
        (Point(50.5, 11, "DE"), "DE112"),
        (Point(50.5, 11, "GR"), "EL301"),
        (Point(50.5, 11.05, "DE"), "DE112"),
        (Point(51, 12), "EL301"),
        (Point(51.02, 10.5), "DE112"),
        (Point(51.1, 10.5, "DE"), "DE112"),
        (Point(51.1, 10.5), None),
        (Point(51.5, 10.5, "DE"), None),
        (Point(51.001, 10.5, "BA"), None),
        (Point(50.5, 11.9, "DE"), None),
        (Point(float("nan"), 10.5), None),
    ],
)
def test_coasts_and_borders_are_placed_but_not_the_open_sea_or_a_neighbour(point, code):
    [found] = MAP.find([point])
    assert (found and found[:2]) == (code and ((code[:2], code[:3], code[:4], code), "2024"))


@given(st.lists(st.tuples(st.floats(50, 51), st.floats(10, 12), st.none()), max_size=8))
def test_every_point_of_the_land_has_a_region_whatever_else_is_asked(points):
    found = MAP.find(points)
    assert all(place.distance == 0 for place in found)
    assert found == [Regions(FEATURES[::-1], "2024").find([point])[0] for point in points]


def test_the_edition_comes_from_the_file_or_its_name_and_other_files_are_refused(tmp_path):
    path = tmp_path / "stored"

    def read(content, name):
        path.write_text(json.dumps(content), "utf-8-sig")
        return read_regions(path, name)

    assert read({"features": FEATURES}, "2027/NUTS_RG_20M_2021_4326 (1).geojson").edition == "2021"
    assert read({"features": FEATURES, "name": "NUTS_RG_60M_2024_4326"}, "saved 2027.json").edition == "2024"
    for content, name, message in [
        ({"features": FEATURES}, "regions.geojson", "edition"),
        ({"features": [feature("DE", [ring(4e6, 3e6, 5e6, 4e6)])]}, "NUTS_RG_20M_2021_3035.geojson", "4326"),
        ({"features": []}, "2021.geojson", "not a whole GeoJSON"),
        ({"type": "Topology"}, "2021.json", "not a whole GeoJSON"),
        ([1], "2021.json", "not a whole GeoJSON"),
    ]:
        with pytest.raises(BadInput, match=message):
            read(content, name)


def test_eurostats_coarsest_map_places_ports_and_leaves_the_rest(public_data):
    path = public_data / "research/nuts/NUTS_RG_60M_2024_4326.geojson"
    venice, saint_denis, bihac = Point(45.434, 12.339, "IT"), Point(-20.879, 55.448, "RE"), Point(44.817, 15.87, "BA")
    found = read_regions(path, path.name).find([venice, saint_denis, bihac, Point(45.5, -4, "FR")])
    assert [place and place.codes[3] for place in found] == ["ITH35", "FRY40", None, None]
