"""The review page in Chromium, used as a curator would use it."""

import csv
import json
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import urljoin

import pytest
from openpyxl import load_workbook
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from normaliser import read_documents
from normaliser.training.rebuild import read_extra
from tests.web_service import find_browser, open_browser, running_service

# A file's own genes are reviewed as they are, so the tests that use this one do not depend on a model.
TEXT = "𝛂🧬 IL-6 and p53. Then 😀 IL6, Zorblax, IL-6/8 and NF-κB; Zorblax, not Zorblaxin."
MARKED = [("IL-6", "Gene", "3569"), ("p53", "Gene", "7157"), ("IL6", "Gene", "3569"), ("IL-6/8", "Gene", "3569;3576")]
MARKED += [("NF-κB", "FamilyName", "4790;5970"), ("Then", "Other", "X1")]
PUBTATOR = f"7|t|{TEXT}\n7|a|\n" + "".join(
    f"7\t{TEXT.index(words)}\t{TEXT.index(words) + len(words)}\t{words}\t{kind}\t{ids}\n" for words, kind, ids in MARKED
)
HOSTILE = "<img src=x onerror=document.title=1></p><script>document.title=1</script>\"'&amp;\u202e{{7*7}}"


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)"
        return self.browser.execute_script(script, selector)

    def wait(self, condition):
        waiting = WebDriverWait(self.browser, 60, 0.05, [StaleElementReferenceException])
        return waiting.until(lambda _: condition())

    def wait_for(self, selector, words=""):
        self.wait(lambda: any(words in text for text in self.texts(selector)))

    def press(self, *keys, holding=None):
        actions = ActionChains(self.browser, duration=0)
        (actions.key_down(holding).send_keys(*keys).key_up(holding) if holding else actions.send_keys(*keys)).perform()

    def paste(self, text):
        """The driver cannot type astral characters."""
        self.browser.execute_script(
            "arguments[0].value = arguments[1]; arguments[0].focus()", self.find("#pasted"), text
        )
        self.press(Keys.ENTER, holding=Keys.CONTROL)
        self.wait_for("#desk:not([hidden]), #problems li")

    def open(self, files):
        for name, content in files.items():
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.find("#files").send_keys("\n".join(str(self.folder / name) for name in files))
        self.wait(lambda: self.texts("#problems li") or " in " in self.find("#status").text)

    def export(self, format, rows=None, only_reviewed=False):
        self.press("e")
        self.find(f"#export [value={format}]").click()
        if rows:
            Select(self.find("#rows")).select_by_value(rows)
        if only_reviewed:
            self.find("#only-reviewed").click()
        folder = mkdtemp(dir=self.folder)
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": folder})
        self.find("#download").click()
        whole = f".{format.removeprefix('bioc-')}"
        return self.wait(lambda: [path for path in Path(folder).glob(f"*{whole}") if path.stat().st_size])[0]

    def outcome(self, **options):
        return genes_of(*read_documents(self.export("pubtator", **options)))

    def choose(self, gene_id):
        """With the arrow keys, in the open dialog."""
        self.wait_for(f"#choices [data-gene='{gene_id}']")
        for _ in range(40):
            if self.browser.switch_to.active_element.get_attribute("data-gene") == str(gene_id):
                return self.press(Keys.ENTER)
            self.press(Keys.DOWN)
        pytest.fail(f"the arrow keys never reach gene {gene_id}")

    @property
    def focused(self):
        return self.browser.switch_to.active_element.text


def genes_of(document):
    return [(document.text[a.start : a.end], a.identifier) for a in document.annotations if a.is_gene]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not find_browser():
        pytest.skip("needs chromium and chromedriver")
    with open_browser(tmp_path_factory.mktemp("downloads")) as opened:
        yield opened


@pytest.fixture
def page(browser, service, tmp_path):
    """Afterwards: no script failed, nothing was blocked, and everything came from the service."""
    browser.get(str(service.base_url))
    yield Page(browser, tmp_path)
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert {urljoin(address, "/") for address in loaded} == {browser.current_url}


@pytest.fixture
def reviewing(page):
    page.open({"paper.pubtator": PUBTATOR})
    return page


def test_pasted_text_shows_the_services_mentions_and_ranking(page, service):
    text = "🧬𝛂 Human IL-6 binds 😀 STAT3, and STAT3 binds JAK2.\n\nIn 🐭 mice, Trp53 was lost."
    record = service.post("/api/annotate", json={"text": text}).json()
    page.paste(text)
    assert page.texts("#text") == [text]
    assert page.texts("#text mark") == [mention["text"] for mention in record["mentions"]]
    assert page.texts("#genes b") == [gene["symbol"] for gene in record["genes"]]
    marks = page.browser.find_elements("css selector", "#text mark")
    assert marks[0].value_of_css_property("border-bottom-color") != marks[-1].value_of_css_property(
        "border-bottom-color"
    )


def test_a_click_shows_why(page):
    page.paste("😀 Human IL-6 rose. 😀😀 In mice, Trp53 was lost.")
    page.browser.find_elements("css selector", "#text mark")[-1].click()
    page.wait_for("#why .description", "transformation related protein 53")
    assert page.find("#why .card a").get_attribute("href") == "https://www.ncbi.nlm.nih.gov/gene/22059"
    assert page.texts("#why .card q")[0] == "Trp53"
    assert "Trp53" in page.texts("#why .variant b")
    highlighted = page.browser.execute_script("return [...CSS.highlights.get('evidence')].map(String)")
    assert highlighted == page.texts("#why .evidence") and "mice" in highlighted


def test_an_alternative_and_a_variant_can_be_used(page, service):
    text = "Human and mouse cells made the p65 protein, COX-2 and p38 MAP kinase alpha, as did rat IL-1 beta receptor."
    mentions = service.post("/api/annotate", json={"text": text}).json()["mentions"]
    page.paste(text)
    marks = page.browser.find_elements("css selector", "#text mark")
    marks[next(n for n, mention in enumerate(mentions) if mention["alternatives"])].click()
    button = page.find("#why [aria-label^='Use'][aria-label*=', gene ']")
    gene_id = button.get_attribute("aria-label").split()[-1]
    button.click()
    assert [ids for _, ids in page.outcome(only_reviewed=True)] == [gene_id]
    page.press("u")
    marks[next(n for n, mention in enumerate(mentions) if len(mention["variants"]) > 1)].click()
    button = page.find("#why .variant button")
    words = button.get_attribute("aria-label").removeprefix("Use the span ")
    button.click()
    assert page.texts("#why h3") == [words] and page.texts("#text") == [text]


def test_the_species_can_be_forced(page):
    page.find("#species").send_keys("rat")
    page.find("#force-species").click()
    page.paste("Human IL-6 rose.")
    assert page.outcome() == [("IL-6", "24498")]


def test_one_mention_at_a_time_by_keyboard(reviewing):
    assert reviewing.focused == "IL-6"
    reviewing.press("a", "c")
    reviewing.choose(22059)
    assert reviewing.focused == "p53"
    reviewing.press(Keys.RIGHT, "r")
    assert reviewing.find("#progress-words").text == "3 of 5 reviewed"
    assert reviewing.outcome() == [("IL-6", "3569"), ("p53", "22059"), ("IL-6/8", "3569;3576")]
    assert reviewing.outcome(only_reviewed=True) == [("IL-6", "3569"), ("p53", "22059")]


def test_every_mention_of_a_gene_at_once_and_undo(reviewing):
    reviewing.press("r", holding=Keys.SHIFT)
    assert reviewing.texts("#genes b") == ["TP53", "CXCL8"]
    assert reviewing.outcome() == [("p53", "7157"), ("IL-6/8", "3576")]
    reviewing.press("u")
    reviewing.press("c", holding=Keys.SHIFT)
    reviewing.choose(16193)
    assert reviewing.outcome() == [("IL-6", "16193"), ("p53", "7157"), ("IL6", "16193"), ("IL-6/8", "16193;3576")]


def test_accepting_a_gene_everywhere_accepts_no_other_gene(reviewing):
    reviewing.find("#for-all").click()
    reviewing.find("#accept").click()
    assert reviewing.outcome(only_reviewed=True) == [("IL-6", "3569"), ("IL6", "3569")]


def test_a_gene_can_be_added_to_a_mention_or_taken_from_it(reviewing):
    reviewing.find("#change").click()
    reviewing.find("#picker-add").click()
    reviewing.wait_for("#choices [data-gene='16193']")
    reviewing.find("#choices [data-gene='16193']").click()
    reviewing.find("#genes [data-gene='3576']").click()
    reviewing.find("[aria-label='Remove IL6']").click()
    assert reviewing.outcome(only_reviewed=True) == [("IL-6", "3569;16193"), ("IL-6/8", "3576")]


def test_a_missed_gene_is_marked_wherever_it_stands_alone(reviewing):
    reviewing.press("m", "Zorb", Keys.TAB, "672", Keys.ENTER)
    reviewing.choose(672)
    reviewing.wait_for("#picker .problem", "not in the text")
    reviewing.press(Keys.ESCAPE, "m", "Zorblax", Keys.TAB, "BRCA1", Keys.ENTER)
    reviewing.choose(672)
    assert reviewing.outcome(only_reviewed=True) == [("Zorblax", "672")] * 2
    assert reviewing.texts("#text") == [f"{TEXT} "]


def test_the_tab_key_reaches_the_evidence_and_the_genes(reviewing):
    reviewing.press(Keys.ENTER)
    assert reviewing.focused.startswith("Accept")
    reviewing.press(Keys.TAB * 5, Keys.DOWN, Keys.ENTER)
    assert reviewing.focused == "p53"
    reviewing.press("?")
    assert "Undo" in reviewing.find("#keys").text


@pytest.mark.parametrize("format", ["bioc-xml", "bioc-json", "pubtator"])
def test_train_accepts_the_export_and_the_page_opens_it_again(reviewing, format):
    reviewing.press("r", "c")
    reviewing.choose(22059)
    expected = [("p53", "22059"), ("IL6", "3569"), ("IL-6/8", "3569;3576")]
    [document] = read_extra([exported := reviewing.export(format)])
    assert genes_of(document) == expected
    assert {(a.type, a.identifier) for a in document.annotations} >= {("Other", "X1"), ("FamilyName", "4790;5970")}
    reviewing.find("#close-paper").click()
    reviewing.open({f"again{exported.suffix}": exported.read_bytes()})
    assert reviewing.outcome() == expected


def test_tables(reviewing):
    reviewing.press("j", "r")
    with reviewing.export("tsv").open(encoding="utf-8") as lines:
        rows = [(row["text"], row["symbol"]) for row in csv.DictReader(lines, delimiter="\t")]
    assert rows == [("IL-6", "IL6"), ("IL6", "IL6"), ("IL-6/8", "IL6;CXCL8"), ("NF-κB", "")]
    sheet = load_workbook(reviewing.export("xlsx", "genes")).active
    assert [(row[3], row[7]) for row in sheet.values] == [("symbol", "mentions"), ("IL6", 3), ("CXCL8", 1)]


def test_a_dropped_file_opens(page):
    page.browser.execute_script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["\\ufeffTitle\\r\\n\\r\\nHuman IL-6 rose."], "saved.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""
    )
    page.wait_for("#text mark", "IL-6")
    assert page.outcome() == [("IL-6", "3569")]


def test_bad_files_are_named_and_the_rest_open(page):
    lines = '{"id": "a", "text": "Human IL-6 rose."}\n{"id": "b", "text": 5}\n{"id": "c", "text": "No name here."}'
    page.open({"scan.pdf": b"%PDF-1.7", "empty.txt": "", "three.jsonl": lines, "paper.pubtator": PUBTATOR})
    assert [line.split(":")[0] for line in page.texts("#problems li")] == ["scan.pdf", "empty.txt", "three.jsonl"]
    page.press("]")
    assert "No gene was found" in page.find("#why").text
    page.press("a", "j", "]", "r")
    documents = {document.id: genes_of(document) for document in read_documents(page.export("bioc-json"))}
    assert {key: len(genes) for key, genes in documents.items()} == {"a": 1, "c": 0, "7": 3}


def test_work_that_is_not_exported_is_not_lost_silently(reviewing):
    leaving = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not reviewing.browser.execute_script(leaving)
    reviewing.press("a")
    assert reviewing.browser.execute_script(leaving)
    reviewing.find("#close-paper").click()
    reviewing.browser.switch_to.alert.dismiss()
    reviewing.export("bioc-xml")
    assert not reviewing.browser.execute_script(leaving)


def test_overlapping_mentions_keep_the_text_whole(page):
    spans = [(0, 10), (0, 4), (5, 19)]
    text = "IL-1 alpha receptor"
    page.open({"o.pubtator": f"1|t|{text}\n" + "".join(f"1\t{s}\t{e}\t{text[s:e]}\tGene\t3552\n" for s, e in spans)})
    assert (page.texts("#text"), len(page.texts("#text mark"))) == ([text], 3)


def test_hostile_text_stays_text(page):
    def is_inert():
        return page.browser.title == "genepin" and not page.texts("main img, main script, dialog img, #problems img")

    page.paste(f"<!-- {HOSTILE} Human IL-6 rose.")
    assert page.texts("#text") == [f"<!-- {HOSTILE} Human IL-6 rose."] and is_inert()
    annotation = {
        "infons": {"type": "Gene", "identifier": "3569"},
        "locations": [{"offset": 0, "length": len(HOSTILE)}],
    }
    passage = {"offset": 0, "text": HOSTILE, "infons": {"type": "title"}, "annotations": [annotation]}
    document = {"id": HOSTILE, "infons": {"pmid": "javascript:document.title=1"}, "passages": [passage]}
    page.open({"<img src=x>.pdf": b"%PDF", "hostile.json": json.dumps({"documents": [document]})})
    assert page.texts("#why h3") == [HOSTILE] and page.texts("#problems li")[0].startswith("<img src=x>.pdf")
    assert page.find("#citation a").get_attribute("href").startswith("https://pubmed.ncbi.nlm.nih.gov/javascript%3A")
    page.press("c")
    page.wait_for("#choices button")
    page.press(Keys.ESCAPE)
    page.find("#lookup-tab").click()
    page.press(HOSTILE, Keys.ENTER)
    page.wait_for(".answer h3", HOSTILE)
    assert is_inert()


def test_names_are_looked_up(page):
    page.browser.execute_script("document.getElementById('review-tab').focus()")
    page.press(Keys.RIGHT, Keys.ENTER, "IL-1 alpha", Keys.ENTER)
    page.wait_for(".answer dd", "Il1a")
    assert page.texts(".answer summary b")[0] == "IL1A"
    page.press(Keys.ENTER, holding=Keys.SHIFT)
    page.press("no such gene", Keys.TAB, "mose", Keys.ENTER)
    page.wait_for("#problems li", "did you mean 'mouse'?")
    page.press(Keys.BACKSPACE * 2, "use", Keys.ENTER)
    page.wait_for(".answer .pill", "not found")
    assert page.texts(".answer summary b")[0] == "Il1a"


def test_the_page_asks_for_the_token_and_outlasts_the_service(page):
    with running_service(GENEPIN_TOKEN="a-token-for-these-tests") as service:
        page.browser.get(str(service.base_url))
        page.wait_for("#token[open]")
        page.press("wrong", Keys.ENTER)
        page.wait_for("#token[open] .problem", "wrong")
        page.press("a-token-for-these-tests", Keys.ENTER)
        page.wait_for("#species-names option", "mouse")
        page.open({"paper.pubtator": PUBTATOR})
    page.press("a", "e", Keys.ENTER)
    page.wait_for("#export .problem", "does not answer")
    assert page.find("#progress-words").get_attribute("textContent") == "1 of 5 reviewed"
