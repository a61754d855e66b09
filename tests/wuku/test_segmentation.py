import random

import jieba

from wuku.io.jsonl import read_entries
from wuku.text.segmentation import cut


def test_short_texts_are_cut_as_jieba_cuts_them(sample):
    text, generator = "".join(entry.text for entry in read_entries(sample)) + "鿕龘靐", random.Random(0)
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for start in [*generator.sample(range(len(text)), 3000), len(text) - 3]:
        piece = text[start : start + generator.randint(0, 14)]
        assert cut(piece) == tuple(tokenizer.cut(piece, HMM=False))
