"""Kibana's saved objects for one index: data views, saved searches and a dashboard of the logged hits."""

import json
from typing import Any, NamedTuple

from es_mappings.mappings import hits_alias

Json = dict[str, Any]


class SavedSearch(NamedTuple):
    id: str
    title: str
    view: str
    query: str
    columns: tuple[str, ...]


class Panel(NamedTuple):
    """It counts the hits that `query` matches, by each of `fields`."""

    id: str
    title: str
    query: str
    fields: tuple[str, ...]
    chart: str = "table"


_CANDIDATE = ("document", "variant", "tax_id", "symbol", "name", "column", "search_score", "kept", "won", "confidence")
SEARCHES = (
    SavedSearch("candidates", "Every candidate", "hits", "", _CANDIDATE),
    SavedSearch("winners", "Winners", "hits", "won:true", ("document", "variant", "symbol", "confidence", "sentence")),
    SavedSearch("removed", "Removed by the post-filter", "hits", "kept:false and gene_id:*", _CANDIDATE[:-3]),
    SavedSearch("unlinked", "Unlinked", "hits", "status:unlinked and is_mention:true", (*_CANDIDATE[:3], "sentence")),
    SavedSearch("ambiguous", "Ambiguous", "hits", "status:ambiguous and kept:true", (*_CANDIDATE, "sentence")),
    SavedSearch(
        "names", "Names in the lexicon", "lexicon", "kind:name", ("name", "column", "tax_id", "gene_id", "keys")
    ),
)
PANELS = (
    Panel("top-genes", "Top genes", "won:true", ("symbol", "gene_id")),
    Panel("top-species", "Species (TaxID)", "won:true", ("tax_id",), "bars"),
    Panel("confidence", "Confidence of the winners", "won:true", ("confidence",), "histogram"),
    Panel("top-unlinked", "Unlinked mentions", "status:unlinked and is_mention:true", ("variant",)),
    Panel("top-ambiguous", "Ambiguous mentions", "status:ambiguous and is_mention:true", ("variant",)),
    Panel("runs", "Mentions of each run", "is_mention:true", ("run", "status")),
)
# Without these stamps Kibana would run its oldest migrations on the objects, which fail on today's layout.
_TYPE_VERSIONS = {"index-pattern": "8.0.0", "search": "8.0.0", "lens": "8.9.0", "dashboard": "8.9.0"}
_GRID_WIDTH, _PANELS_A_ROW, _PANEL_HEIGHT = 48, 3, 15


def saved_objects(index: str) -> list[Json]:
    """IDs start with the index's name, so importing twice overwrites, and two indices can share a Kibana."""
    views = {"hits": {"title": hits_alias(index), "timeFieldName": "time"}, "lexicon": {"title": index}}
    return [
        *(_saved(index, "index-pattern", name, view | {"name": f"{index} {name}"}, []) for name, view in views.items()),
        *(_search(index, search) for search in SEARCHES),
        *(_lens(index, panel) for panel in PANELS),
        _dashboard(index),
    ]


def as_ndjson(objects: list[Json]) -> str:
    return "".join(json.dumps(saved) + "\n" for saved in objects)


def _saved(index: str, kind: str, name: str, attributes: Json, references: list[Json]) -> Json:
    versions = {"coreMigrationVersion": "8.8.0", "typeMigrationVersion": _TYPE_VERSIONS[kind]}
    return {"type": kind, "id": f"{index}-{name}", "attributes": attributes, "references": references, **versions}


def _source(query: str, **more: str) -> Json:
    return {"searchSourceJSON": json.dumps({"query": {"query": query, "language": "kuery"}, "filter": [], **more})}


def _search(index: str, search: SavedSearch) -> Json:
    reference = "kibanaSavedObjectMeta.searchSourceJSON.index"
    attributes = {
        "title": f"{index}: {search.title}",
        "columns": list(search.columns),
        "sort": [["time", "desc"]] if search.view == "hits" else [],
        "kibanaSavedObjectMeta": _source(search.query, indexRefName=reference),
    }
    view = {"type": "index-pattern", "id": f"{index}-{search.view}", "name": reference}
    return _saved(index, "search", search.id, attributes, [view])


def _lens(index: str, panel: Panel) -> Json:
    columns = {field: _bucket(field, panel.chart) for field in panel.fields}
    columns["count"] = _column("Count", "number", "count", "___records___", "ratio")
    layer = {"layerId": "layer", "layerType": "data"}
    chart: Json
    if panel.chart == "table":
        kind, chart = "lnsDatatable", {**layer, "columns": [{"columnId": column} for column in columns]}
    else:
        bars = {**layer, "seriesType": "bar_stacked", "xAccessor": panel.fields[0], "accessors": ["count"]}
        legend = {"isVisible": False, "position": "right"}
        kind, chart = "lnsXY", {"preferredSeriesType": "bar_stacked", "legend": legend, "layers": [bars]}
    layers = {"layer": {"columnOrder": list(columns), "columns": columns, "incompleteColumns": {}}}
    state = {
        "query": {"query": panel.query, "language": "kuery"},
        "filters": [],
        "visualization": chart,
        "datasourceStates": {"formBased": {"layers": layers}},
    }
    view = {"type": "index-pattern", "id": f"{index}-hits", "name": "indexpattern-datasource-layer-layer"}
    return _saved(index, "lens", panel.id, {"title": panel.title, "visualizationType": kind, "state": state}, [view])


def _bucket(field: str, chart: str) -> Json:
    if chart == "histogram":
        bins = {"type": "histogram", "maxBars": 20, "ranges": [{"from": 0, "to": 1, "label": ""}]}
        return _column(field, "number", "range", field, "interval") | {"params": bins}
    top = {"size": 25, "orderBy": {"type": "column", "columnId": "count"}, "orderDirection": "desc"}
    return _column(field, "string", "terms", field, "ordinal") | {"params": top}


def _column(label: str, data_type: str, operation: str, field: str, scale: str) -> Json:
    return {
        "label": label,
        "customLabel": True,
        "dataType": data_type,
        "operationType": operation,
        "sourceField": field,
        "isBucketed": operation != "count",
        "scale": scale,
    }


def _dashboard(index: str) -> Json:
    panels, references = [], []
    for place, (kind, name) in enumerate([*(("lens", panel.id) for panel in PANELS), ("search", "candidates")]):
        row, column = divmod(place, _PANELS_A_ROW)
        width = _GRID_WIDTH // _PANELS_A_ROW if kind == "lens" else _GRID_WIDTH
        number = str(place + 1)
        grid = {"x": column * width, "y": row * _PANEL_HEIGHT, "w": width, "h": _PANEL_HEIGHT, "i": number}
        slot = f"panel_{number}"
        panels.append(
            {"type": kind, "panelIndex": number, "gridData": grid, "embeddableConfig": {}, "panelRefName": slot}
        )
        references.append({"type": kind, "id": f"{index}-{name}", "name": f"{number}:{slot}"})
    attributes = {
        "title": f"{index}: logged hits",
        "panelsJSON": json.dumps(panels),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        # Kibana's default of 15 minutes would hide yesterday's run.
        "timeRestore": True,
        "timeFrom": "now-1y",
        "timeTo": "now",
        "kibanaSavedObjectMeta": _source(""),
    }
    return _saved(index, "dashboard", "dashboard", attributes, references)
