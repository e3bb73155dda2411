<?xml version="1.0" encoding="UTF-8"?>
<!-- Made-up citations in the layout of PubMed's files. -->
<PubmedArticleSet>
  <PubmedArticle><MedlineCitation>
    <PMID Version="1">2</PMID>
    <Article><ArticleTitle>The human ERBB2 gene is amplified in glioma.</ArticleTitle></Article>
  </MedlineCitation></PubmedArticle>
  <PubmedArticle><MedlineCitation>
    <PMID Version="1">4</PMID>
    <Article><ArticleTitle>The human KRAS gene is mutated in colon cancer.</ArticleTitle></Article>
  </MedlineCitation></PubmedArticle>
  <DeleteCitation><PMID Version="1">3</PMID></DeleteCitation>
</PubmedArticleSet>
