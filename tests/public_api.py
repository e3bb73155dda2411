"""What genepin promises, a fact a line. `python -m tests.public_api` adds today's facts to public_api.txt.

Facts are worded so that an addition only adds lines, while a removal or a change makes an old line untrue.
"""

import dataclasses
import inspect
import io
import json
from contextlib import redirect_stdout, suppress
from importlib import import_module
from importlib.metadata import entry_points, metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.main import get_command

from normaliser.cli import app, main

PINNED = Path(__file__).with_suffix(".txt")
GOLD = "1|t|Human IL-6 activates STAT3.\n1|a|\n1\t6\t10\tIL-6\tGene\t3569\n1\t21\t26\tSTAT3\tGene\t6774\n"


def commands(name="genepin", command=None):
    found = {name: (command := command or get_command(app))}
    for word, part in getattr(command, "commands", {}).items():
        found |= commands(f"{name} {word}", part)
    return found


def flags_of(command):
    return {flag: option for option in command.params for flag in option.opts + option.secondary_opts if flag[0] == "-"}


def python_facts():
    for module in map(import_module, ("normaliser", "normaliser.evaluation", "normaliser.training")):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value) and issubclass(value, Exception):
                yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-2])
                continue
            yield from signature_facts(path, value)
            if inspect.isclass(value):
                yield from member_facts(path, value)


def member_facts(path, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else ()
    for name in {*vars(kind), *fields}:
        if not name.startswith("_") or name in ("__enter__", "_repr_html_"):
            yield f"{path}.{name}"
            if inspect.isfunction(member := getattr(kind, name, None)):
                yield from signature_facts(f"{path}.{name}", member)


def signature_facts(path, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"{path} requires ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for place, each in enumerate(parameters, 1):
        default = "" if each.default is each.empty or callable(each.default) else f"={each.default!r}"
        yield f"{path} takes {each.name}{default}" + ("" if each.kind is each.KEYWORD_ONLY else f" at {place}")


def command_facts():
    for name, command in commands().items():
        required = [each.opts[0] if each.opts[0][0] == "-" else "ARGUMENT" for each in command.params if each.required]
        yield f"{name} requires ({', '.join(required)})"
        for place, argument in enumerate((each for each in command.params if each.opts[0][0] != "-"), 1):
            yield f"{name} takes {'many' if argument.nargs < 0 else 'one'} at {place}"
        for flag, option in flags_of(command).items():
            value = "" if option.is_flag else " VALUE..." if option.multiple else " VALUE"
            yield f"{name} {flag}{value}" + ("" if option.default is None else f", by default {option.default}")


def choice_facts():
    import spacy

    from normaliser.documents import SECTIONS
    from normaliser.formats.reading import INPUT_FORMATS
    from normaliser.formats.writing import OUTPUT_FORMATS
    from normaliser.methods import METHODS

    choices = {"method": METHODS, "section": SECTIONS, "input format": INPUT_FORMATS, "output format": OUTPUT_FORMATS}
    choices["extra"] = set(metadata("genepin").get_all("Provides-Extra")) - {"dev"}
    yield from (f"{kind} {name}" for kind, names in choices.items() for name in names)
    for point in entry_points(group="spacy_factories", name="genepin"):
        settings = spacy.blank("en").get_factory_meta(point.name).default_config
        yield from (f"spaCy {point.name} takes {name}={value!r}" for name, value in settings.items())


def route_facts():
    from normaliser.web.app import create_app
    from normaliser.web.service import Service

    document = create_app(Service()).openapi()

    def shape(path, schema, is_request):
        schema = document["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
        for choice in schema.get("anyOf", ()):
            yield from shape(path, choice, is_request)
        if "type" in schema:
            yield f"{path}: {schema['type']}"
        if "items" in schema:
            yield from shape(f"{path}[]", schema["items"], is_request)
        if is_request and "properties" in schema:
            yield f"{path} requires ({', '.join(schema.get('required', ()))})"
        for key, part in schema.get("properties", {}).items():
            yield from shape(f"{path}.{key}", part, is_request)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", ())
            yield f"{route} requires ({', '.join(each['name'] for each in parameters if each['required'])})"
            yield from (f"{route} takes {each['name']}" for each in parameters)
            if body := operation.get("requestBody"):
                yield from shape(f"{route} body", body["content"]["application/json"]["schema"], True)
            # The replies of a batch are those of one request, and the tests of the service hold both to the command's.
            reply = shape(
                f"{route} reply", operation["responses"]["200"]["content"]["application/json"]["schema"], False
            )
            yield from (fact for fact in reply if ".results[]." not in fact)


def output_of(*arguments):
    with redirect_stdout(out := io.TextIOWrapper(io.BytesIO())), suppress(SystemExit):
        main(list(map(str, arguments)))
    return out.buffer.getvalue().decode()


def key_facts(path, value):
    for item in value if isinstance(value, list) else ():
        yield from key_facts(f"{path}[]", item)
    for key, part in value.items() if isinstance(value, dict) else ():
        yield f"{path}.{key}"
        yield from key_facts(f"{path}.{key}", part)


def output_facts():
    """From real runs, on cases so plain that no retraining changes which keys appear."""
    with TemporaryDirectory() as folder:
        (gold := Path(folder) / "gold.pubtator").write_text(GOLD)
        (table := Path(folder) / "genes.csv").write_text("gene,fold\nTP53,1\n")
        records = {
            "annotate": ("annotate", gold, "--format", "jsonl", "--include-text"),
            "query": ("query", "TP53", "--explain", "--format", "jsonl"),
            "index info": ("index", "info", "--format", "json"),
            "evaluate": ("evaluate", gold, gold, "--format", "json"),
        }
        for name, arguments in records.items():
            facts = key_facts(f"genepin {name} writes record", json.loads(output_of(*arguments)))
            yield from (fact for fact in facts if ".alternatives[]" not in fact)
        tables = {
            "annotate --rows mentions": ("annotate", gold, "--format", "csv"),
            "annotate --rows genes": ("annotate", gold, "--format", "csv", "--rows", "genes"),
            "map": ("map", table),
        }
        for name, arguments in tables.items():
            columns = output_of(*arguments).splitlines()[0].split(",")
            yield from (f"genepin {name} writes {column} at {place}" for place, column in enumerate(columns, 1))


def facts():
    return {*python_facts(), *command_facts(), *choice_facts(), *route_facts(), *output_facts()}


def pinned():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(pinned() | facts())))
