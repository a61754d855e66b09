# One service for each stage, over one volume. Run them in turn: docker compose run --rm init, then crawl, and so on.
x-stage: &stage
  build: .
  image: wuku
  pull_policy: build
  profiles: [stage] # so that `docker compose up` does not start them all at once
  environment: [HF_ENDPOINT, HTTP_PROXY, HTTPS_PROXY, NO_PROXY]
  volumes: [work:/work]

services:
  init:
    <<: *stage
    entrypoint: [wuku, init, .]
  crawl:
    <<: *stage
    entrypoint: [scrapy, crawl]
    command: [baike]
  annotate:
    <<: *stage
    entrypoint: [annotate]
    command: [build-dataset]
  train:
    <<: *stage
    entrypoint: [train]
    command: [fit]
  extract:
    <<: *stage
    entrypoint: [wuku, extract]
    command: [model, entries.jsonl, -o, facts.jsonl]
  serve: # docker compose up serve
    <<: *stage
    build: { context: ., target: light }
    image: wuku-light
    environment: [] # it fetches nothing, and its health check must not go through a proxy
    entrypoint: [wuku, serve, --host, 0.0.0.0, --allow-host, localhost]
    ports: ["127.0.0.1:8000:8000"] # the server has no log-in, so only this machine reaches it
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      start_period: 1m

volumes:
  work:
