"""The saved objects, read as Kibana would read them. Kibana itself does not run here."""

import json
import re

import pytest

from es_mappings.kibana import saved_objects
from es_mappings.mappings import hits_body, index_body
from tests.saved_objects import columns_of, query_of, view_of

OBJECTS = saved_objects("genes")
MAPPINGS = {"genes": index_body()["mappings"]["properties"], "genes-hits": hits_body()["mappings"]["properties"]}


def of_type(*types):
    return pytest.mark.parametrize("saved", [o for o in OBJECTS if o["type"] in types], ids=lambda saved: saved["id"])


def test_every_reference_leads_to_an_object_of_the_same_file():
    known = [(saved["type"], saved["id"]) for saved in OBJECTS]
    assert len(set(known)) == len(known)
    assert {(to["type"], to["id"]) for saved in OBJECTS for to in saved["references"]} <= set(known)
    assert not {saved["id"] for saved in saved_objects("others")} & {name for _, name in known}


@of_type("search", "lens")
def test_every_field_is_in_the_mapping(saved):
    view, attributes = view_of(saved, OBJECTS), saved["attributes"]
    mapping = MAPPINGS[view["title"]]
    if saved["type"] == "search":
        shown = attributes["columns"] + [field for field, _ in attributes["sort"]]
    else:
        shown = [column["sourceField"] for column in columns_of(saved).values() if column["isBucketed"]]
    assert shown
    assert {*shown, *re.findall(r"(\w+):", query_of(saved))} <= set(mapping)
    assert "timeFieldName" not in view or mapping[view["timeFieldName"]]["type"] == "date"


@of_type("lens")
def test_a_chart_draws_the_columns_that_it_has(saved):
    chart = saved["attributes"]["state"]["visualization"]
    drawn = [column["columnId"] for column in chart.get("columns", ())]
    drawn += [column for layer in chart.get("layers", ()) for column in (layer["xAccessor"], *layer["accessors"])]
    assert drawn == list(columns_of(saved))


@of_type("dashboard")
def test_the_dashboard_shows_every_chart_and_no_panels_overlap(saved):
    panels = json.loads(saved["attributes"]["panelsJSON"])
    referred = {to["name"]: to["id"] for to in saved["references"]}
    shown = {referred[f"{panel['panelIndex']}:{panel['panelRefName']}"] for panel in panels}
    assert shown >= {chart["id"] for chart in OBJECTS if chart["type"] == "lens"}
    grids = [panel["gridData"] for panel in panels]
    cells = [(g["x"] + x, g["y"] + y) for g in grids for x in range(g["w"]) for y in range(g["h"])]
    assert len(set(cells)) == len(cells)
    assert max(cells)[0] == 47
