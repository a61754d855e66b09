import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities
from torchcrf import CRF

from train.losses import partial_loss
from train.scoring import OVERALL, score_spans
from wuku.records import Document, Doubt, Span


@pytest.mark.parametrize("seed", range(5))
def test_the_partial_loss_equals_enumeration(seed):
    torch.manual_seed(seed)
    crf, emissions, tags = CRF(3, batch_first=True), torch.randn(1, 4, 3), torch.randint(3, (1, 4))
    allowed = (torch.rand(1, 4, 3) < 0.4) | torch.nn.functional.one_hot(tags, 3).bool()
    probability = 0
    for path in itertools.product(range(3), repeat=4):
        if all(allowed[0, place, tag] for place, tag in enumerate(path)):
            opened = sum(tag == 1 and given == 0 for tag, given in zip(path, tags[0], strict=True))
            probability += (crf(emissions, torch.tensor([path])) - 0.5 * opened).exp()
    loss = partial_loss(crf, emissions, tags, allowed, torch.ones(1, 4, dtype=torch.bool), doubt_cost=0.5)
    torch.testing.assert_close(loss, -probability.log())


TAGS = st.sampled_from(["O", "B-甲", "I-甲", "B-乙", "I-乙"])


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), max_size=4))
def test_scores_agree_with_seqeval(sentences):
    truth, found = ([[pair[side] for pair in row] for row in [*sentences, [("B-甲", "O")]]] for side in (0, 1))

    def spans(tags):
        return [Span(start, end + 1, "", label) for label, start, end in get_entities(tags)]

    ours = score_spans([Document(1, None, "", spans(tags)) for tags in truth], map(spans, found))
    theirs = classification_report(truth, found, output_dict=True, zero_division=0)
    for label, row in ours.items():
        assert list(row.values()) == pytest.approx(list(theirs["micro avg" if label == OVERALL else label].values()))


def test_a_span_in_a_doubtful_stretch_is_not_wrong():
    document = Document(1, None, "", [Span(0, 1, "", "甲")], [Doubt(2, 4, ("甲",))])
    assert score_spans([document], [[Span(0, 1, "", "甲"), Span(2, 4, "", "甲")]])[OVERALL]["precision"] == 1
    assert score_spans([document], [[Span(0, 1, "", "甲"), Span(2, 4, "", "乙")]])[OVERALL]["precision"] == 0.5
