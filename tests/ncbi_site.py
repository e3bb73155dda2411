"""A stand-in for NCBI's download site: its paths, dates, ranges and one MD5 file."""

import gzip
import hashlib
import io
import tarfile

from tests.gene_files import GENE_INFO_HEADER, HUMAN_ROWS, MOUSE_ROWS, gene_row
from tests.stand_ins import Reply

AXOLOTL, STRAIN, SALAMANDER = 8296, 4_000_001, 4_000_002
AXOLOTL_ROWS = (
    gene_row(AXOLOTL, 138_000_001, "PRRX1", "paired related homeobox 1"),
    gene_row(AXOLOTL, 138_000_002, "SHH", "sonic hedgehog signaling molecule"),
    gene_row(STRAIN, 138_000_003, "TYR", "tyrosinase"),
)
SALAMANDER_ROWS = (
    gene_row(SALAMANDER, 139_000_001, "SHH", "sonic hedgehog signaling molecule"),
    gene_row(SALAMANDER, 139_000_002, "PRRX1", "paired related homeobox 1"),
)
# TaxID, parent, rank, scientific name and common name. Those from 4,000,000 are made up, so no model has met them.
TAXA = (
    (1, 1, "no rank", "root", ""),
    (8295, 1, "genus", "Ambystoma", ""),
    (AXOLOTL, 8295, "species", "Ambystoma mexicanum", "axolotl"),
    (9606, 1, "species", "Homo sapiens", "human"),
    (10090, 1, "species", "Mus musculus", "house mouse"),
    (STRAIN, AXOLOTL, "strain", "Ambystoma mexicanum d/d", ""),
    (SALAMANDER, 8295, "species", "Ambystoma fictum", "paper salamander"),
    (4_000_003, 1, "species", "Vacuum primum", "blank"),
    (4_000_004, 1, "species", "Vacuum alterum", "blank"),
)


def packed(*lines):
    return gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0)


def taxdump():
    nodes = [(tax_id, parent, rank, "") for tax_id, parent, rank, _, _ in TAXA]
    classes = ("scientific name", "genbank common name")
    names = [(t[0], name, "", kind) for t in TAXA for name, kind in zip(t[3:], classes, strict=True) if name]
    stored = io.BytesIO()
    with tarfile.open(fileobj=stored, mode="w") as archive:
        for name, rows in ("names.dmp", names), ("nodes.dmp", nodes):
            content = "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows).encode()
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(stored.getvalue(), mtime=0)


class Site:
    """Call it with a request. `files` and `modified` may be changed, and `gets` lists each GET's path and range."""

    def __init__(self):
        placeholder = gene_row(4_000_003, 140_000_001, "NEWENTRY")
        everything = (*AXOLOTL_ROWS, *HUMAN_ROWS, *MOUSE_ROWS, *SALAMANDER_ROWS, placeholder)
        self.files = {
            "/gene/DATA/gene_info.gz": packed(GENE_INFO_HEADER, *everything),
            "/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz": packed(GENE_INFO_HEADER, *HUMAN_ROWS),
            "/gene/DATA/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz": packed(GENE_INFO_HEADER, *MOUSE_ROWS),
            "/gene/DATA/gene2pubmed.gz": packed("#tax_id\tGeneID\tPubMed_ID", "9606\t3552\t1", "9606\t3552\t2"),
            "/gene/DATA/gene_orthologs.gz": packed(
                "#tax_id\tGeneID\trelationship\tOther_tax_id\tOther_GeneID", "9606\t3552\tOrtholog\t10090\t16175"
            ),
            "/gene/DATA/gene_history.gz": packed(
                "#tax_id\tGeneID\tDiscontinued_GeneID\tDiscontinued_Symbol\tDiscontinue_Date",
                "9606\t3553\t900\tOLD1\t20050508",
            ),
            "/pub/taxonomy/taxdump.tar.gz": taxdump(),
            "/pub/taxonomy/taxdump.tar.gz.md5": f"{hashlib.md5(taxdump()).hexdigest()}  taxdump.tar.gz\n".encode(),
        }
        self.modified, self.gets = "Mon, 05 Jan 2026 07:00:00 GMT", []

    def __call__(self, request):
        if (body := self.files.get(request.target)) is None:
            return Reply(status=404)
        wanted = request.headers["Range"]
        if request.method == "GET":
            self.gets.append((request.target, wanted))
        headers = {"Last-Modified": self.modified, "Content-Type": "application/x-gzip"}
        if wanted and request.headers["If-Range"] == self.modified:
            return Reply(body[int(wanted.removeprefix("bytes=").rstrip("-")) :], 206, headers)
        return Reply(body, 200, headers)
