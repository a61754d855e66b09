"""The models that --model names, each a choice of parts under a CRF."""

from typing import NamedTuple


class Architecture(NamedTuple):
    embedding: str  # "bert", "vectors" or "features"
    context: str
    boundary: bool = False


ARCHITECTURES = {
    "crf": Architecture("features", "none"),
    "lstm-crf": Architecture("vectors", "lstm"),
    "bilstm-crf": Architecture("vectors", "bilstm"),
    "cnn-bilstm-crf": Architecture("vectors", "cnn-bilstm"),
    "lattice-lstm-crf": Architecture("vectors", "lattice"),
    "bert-crf": Architecture("bert", "none"),
    "bert-bigru-crf": Architecture("bert", "bigru"),
    "bert-idcnn-crf": Architecture("bert", "idcnn"),
    "bert-bilstm-crf": Architecture("bert", "bilstm"),
    "boundary": Architecture("bert", "bilstm", boundary=True),
}
