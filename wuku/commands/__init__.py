"""The `wuku` program."""

from wuku.commands.audit import audit
from wuku.commands.cli import Program
from wuku.commands.examples import examples
from wuku.commands.extract import extract
from wuku.commands.find import find
from wuku.commands.init import init
from wuku.commands.merge import merge
from wuku.commands.serve import serve
from wuku.commands.show import show

main = Program(
    "wuku",
    "Read (equipment, attribute, value) facts out of Chinese text.",
    [examples, init, extract, serve, merge, show, find, audit],
)
