<?xml version="1.0" encoding="UTF-8"?>
<!-- Made-up citations in the layout of PubMed's files. -->
<PubmedArticleSet>
  <PubmedArticle><MedlineCitation>
    <PMID Version="1">1</PMID>
    <Article><ArticleTitle>The human KRAS gene is mutated in lung cancer.</ArticleTitle></Article>
  </MedlineCitation></PubmedArticle>
  <PubmedArticle><MedlineCitation>
    <PMID Version="1">2</PMID>
    <Article><ArticleTitle>The human EGFR gene is amplified in glioma.</ArticleTitle></Article>
  </MedlineCitation></PubmedArticle>
  <PubmedArticle><MedlineCitation>
    <PMID Version="1">3</PMID>
    <Article><ArticleTitle>The human BRCA1 gene is mutated in breast cancer.</ArticleTitle></Article>
  </MedlineCitation></PubmedArticle>
</PubmedArticleSet>
