# One service for each stage, over one volume. Run them in turn: docker compose run --rm init, then crawl, and so on.
x-stage: &stage
  build: &build
    context: .
    args: [BASE_IMAGE, PIP_INDEX_URL, HTTP_PROXY, HTTPS_PROXY, NO_PROXY, http_proxy, https_proxy, no_proxy]
    extra_hosts: &host ["host.docker.internal:host-gateway"] # in a container, 127.0.0.1 does not reach the host's proxy
  image: wuku
  pull_policy: build
  profiles: [stage] # so that `docker compose up` does not start them all at once
  init: true # as process 1, Python would ignore `docker compose stop`
  environment: [HF_ENDPOINT, HF_HUB_DISABLE_XET, HTTP_PROXY, HTTPS_PROXY, NO_PROXY, http_proxy, https_proxy, no_proxy]
  extra_hosts: *host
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
  train: &train
    <<: *stage
    entrypoint: [train]
    command: [fit]
  train-gpu: # a service of its own, since one that reserves a GPU does not start without one
    <<: *train
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]
  extract:
    <<: *stage
    entrypoint: [wuku, extract]
    command: [model, entries.jsonl, -o, facts.jsonl]
  merge:
    <<: *stage
    entrypoint: [wuku, merge]
    command: [entries.jsonl, facts.jsonl, -o, kb.sqlite]
  serve: # docker compose up serve
    <<: *stage
    build: { <<: *build, target: light }
    image: wuku-light
    environment: [no_proxy=127.0.0.1] # the health check must not go through a proxy that Docker itself sets
    entrypoint: [wuku, serve, --host, 0.0.0.0, --allow-host, localhost]
    ports: ["127.0.0.1:8000:8000"] # the server has no log-in, so only this machine reaches it
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      start_period: 1m

volumes:
  work:
