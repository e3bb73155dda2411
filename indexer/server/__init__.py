"""The back end on Elasticsearch or OpenSearch."""
