"""A made-up entity corpus that every model can learn in seconds."""

import random

import pytest

from wuku.corpora import write_corpus
from wuku.records import Document, Span

NAMES = {
    "武器": ["歼-20", "运-20", "猎鹰导弹", "豹式坦克", "F-35", "直-8"],
    "地点": ["北京", "南海", "太平洋", "日本", "东部海域"],
}
FRAMES = ["{武器}在{地点}首飞。", "{地点}部署了{武器}。", "据称{武器}已经服役。", "部队昨天到达{地点}。", "天气很好。"]


@pytest.fixture(scope="session")
def made_up():
    def documents(count, seed=0):
        generator, made = random.Random(seed), []
        for number in range(count):
            text, spans = f"第{seed}{number}条：", []
            for part in generator.choice(FRAMES).replace("}", "{").split("{"):
                words = generator.choice(NAMES.get(part, [part]))
                spans += [Span(len(text), len(text + words), words, part)] if part in NAMES else []
                text += words
            made.append(Document(str(number), None, text, spans))
        return made

    return documents


@pytest.fixture(scope="session")
def entity_corpus(tmp_path_factory, made_up):
    folder = tmp_path_factory.mktemp("实 体")
    for seed, (name, count) in enumerate({"train.bmes": 90, "dev.bio": 20, "test.jsonl": 30}.items()):
        write_corpus(folder / name, made_up(count, seed))
    return folder
