import random

import jieba

from wuku.io.jsonl import read_entries
from wuku.text.segmentation import cut, word_at


def test_short_texts_are_cut_as_jieba_cuts_them(sample):
    text = "".join(entry.text for entry in read_entries(sample)) + "T恤衫和C++的B超，鿕龘靐"
    generator = random.Random(0)
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for start in [*generator.sample(range(len(text)), 3000), *range(len(text) - 14, len(text))]:
        piece = text[start : start + generator.randint(0, 14)]
        assert cut(piece) == tuple(tokenizer.cut(piece, HMM=False))
        for word, first, last in tokenizer.tokenize(piece, HMM=False):
            assert not jieba.re_han_default.match(word) or word_at(piece, last - 1) == (first, word)
