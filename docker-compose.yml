# Elasticsearch and Kibana for one machine, with the starter lexicon and the dashboard: see docs/elasticsearch.md.
# There are no passwords, so the ports are published on loopback only.
name: genepin

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.20
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      xpack.license.self_generated.type: basic
      ES_JAVA_OPTS: -Xms1g -Xmx1g
      # The defaults are shares of the disk, and would stop indexing on a well-filled laptop.
      cluster.routing.allocation.disk.watermark.low: 1gb
      cluster.routing.allocation.disk.watermark.high: 1gb
      cluster.routing.allocation.disk.watermark.flood_stage: 1gb
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 10s
      timeout: 10s
      retries: 30

  kibana:
    image: docker.elastic.co/kibana/kibana:8.19.20
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      TELEMETRY_OPTIN: "false"
    ports:
      - 127.0.0.1:5601:5601
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:5601/api/status"]
      interval: 10s
      timeout: 10s
      retries: 30

  # It runs once for the life of the volumes, so that a restart never puts the starter over your own index.
  setup:
    image: python:3.12.8-slim-bookworm
    depends_on:
      kibana:
        condition: service_healthy
    environment:
      GENEPIN_INDEX: http://elasticsearch:9200/genepin
    volumes:
      - .:/source:ro
      - setup:/done
    command:
      - sh
      - -ec
      - |
        test -e /done/kibana && exit
        pip install --quiet /source
        test -e /done/starter || genepin index build --starter
        touch /done/starter
        genepin kibana http://kibana:5601
        touch /done/kibana

volumes:
  data:
  setup:
