"""Kibana's saved objects, turned into the searches that Kibana would send for them."""

import json


def view_of(saved, objects):
    [reference] = saved["references"]
    return next(view["attributes"] for view in objects if view["id"] == reference["id"])


def query_of(saved):
    attributes = saved["attributes"]
    source = attributes.get("state") or json.loads(attributes["kibanaSavedObjectMeta"]["searchSourceJSON"])
    return source["query"]["query"]


def columns_of(lens):
    [layer] = lens["attributes"]["state"]["datasourceStates"]["formBased"]["layers"].values()
    return {name: layer["columns"][name] for name in layer["columnOrder"]}


def search_of(saved):
    """Our KQL differs from Lucene's syntax only in the case of `and`. Each bucket holds the next, named `inner`."""
    body = {}
    for column in reversed(columns_of(saved).values()) if saved["type"] == "lens" else ():
        field, parameters = column["sourceField"], column.get("params")
        if column["operationType"] == "terms":
            body = {"aggs": {"inner": {"terms": {"field": field, "size": parameters["size"]}, **body}}}
        elif column["operationType"] == "range":
            body = {"aggs": {"inner": {"histogram": {"field": field, "interval": 1 / parameters["maxBars"]}, **body}}}
    return body | {"query": {"query_string": {"query": query_of(saved).replace(" and ", " AND ") or "*"}}}
