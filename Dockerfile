# Extraction and serving alone, without PyTorch
FROM python:3.11-slim AS light
COPY . /opt/wuku
RUN pip install --no-cache-dir --constraint /opt/wuku/constraints.txt /opt/wuku/light
WORKDIR /work

FROM python:3.11-slim AS full
COPY . /opt/wuku
RUN pip install --no-cache-dir --constraint /opt/wuku/constraints.txt '/opt/wuku[server]'
ENV HF_HOME=/work/.huggingface
WORKDIR /work
