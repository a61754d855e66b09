FROM python:3.11-slim
COPY . /opt/wuku
RUN pip install --no-cache-dir --constraint /opt/wuku/constraints.txt '/opt/wuku[server]'
ENV HF_HOME=/work/.huggingface
WORKDIR /work
