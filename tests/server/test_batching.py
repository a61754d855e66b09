import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from wuku.records import Document
from wuku.server.batching import PIECE_CHARACTERS, Batcher


def ask(*requests):
    """The answer to each (texts, least confidence), all sent at once, and the batches that were read."""
    batches = []

    def read(documents, min_confidence):
        batches.append([document.text for document in documents])
        if "bad" in batches[-1]:
            raise ValueError("bad")
        return [(document.text, min_confidence) for document in documents]

    async def send():
        batcher = Batcher(read)
        calls = (batcher.read([Document(1, None, text) for text in texts], least) for texts, least in requests)
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(send()), batches


def test_concurrent_requests_share_a_batch():
    assert ask((["a"], 0), (["b", "c"], 0))[1] == [["a", "b", "c"]]


def test_a_failing_request_fails_alone():
    first, second, third = ask((["a"], 0), (["bad"], 0), (["c"], 0))[0]
    assert (first, type(second), third) == ([("a", 0)], ValueError, [("c", 0)])


def test_a_large_request_takes_turns():
    _, batches = ask((["a" * (PIECE_CHARACTERS - 1)] * 20, 0), (["b"], 0))
    assert batches[0][1:] == ["b"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.lists(st.integers(0, 2 * PIECE_CHARACTERS)), st.sampled_from([0, 0.5]))))
def test_each_request_gets_its_own_results_in_order(shapes):
    requests = [([chr(65 + number) * size for size in sizes], least) for number, (sizes, least) in enumerate(shapes)]
    assert ask(*requests)[0] == [[(text, least) for text in texts] for texts, least in requests]
