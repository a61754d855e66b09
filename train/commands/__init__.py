"""The `train` program."""

from train.commands.distill import distill
from train.commands.evaluate import evaluate
from train.commands.experiment import experiment
from train.commands.fit import fit
from wuku.commands.cli import Program

main = Program("train", "Fit, evaluate, distil and compare models.", [fit, evaluate, distill, experiment])
