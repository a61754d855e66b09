ARG BASE_IMAGE=python:3.11-slim

# Extraction and serving alone, without PyTorch
FROM $BASE_IMAGE AS light
ARG PIP_INDEX_URL
COPY . /opt/wuku
RUN pip install --no-cache-dir --constraint /opt/wuku/constraints.txt /opt/wuku/light
WORKDIR /work

FROM $BASE_IMAGE AS full
ARG PIP_INDEX_URL
COPY . /opt/wuku
RUN pip install --no-cache-dir --constraint /opt/wuku/constraints.txt '/opt/wuku[server]'
ENV HF_HOME=/work/.huggingface
WORKDIR /work
