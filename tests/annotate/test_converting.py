import pytest

BIO = "美 B-C\n国 I-C\n， O\n舰 I-W\n。 O\n\n杨 B-P\n"


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "语 料" / "train.txt"
    path.parent.mkdir()
    path.write_text(BIO, "utf-8")
    return path


def test_convert_renames_cuts_and_counts(run, read_json, corpus, tmp_path):
    output = tmp_path / "out.jsonl"
    printed = run("annotate", "convert", corpus, "-o", output, "--rename", "C=国家", "--rename", "P=", "--commas")
    spans = [(document["text"], [span["label"] for span in document["spans"]]) for document in read_json(output)]
    assert spans == [("美国，", ["国家"]), ("舰。", ["W"]), ("杨", [])]
    assert "1 stray" in printed and "1 spans dropped by --rename" in printed


def test_convert_loses_nothing_unasked(run, corpus, tmp_path):
    output, brat = tmp_path / "out.bmes", tmp_path / "brat"
    run("annotate", "convert", corpus, "-o", output)
    written = output.read_text("utf-8")
    assert written.startswith("美\tB-C\n国\tE-C\n")
    assert "--overwrite" in run("annotate", "convert", corpus, "-o", output, fails=True)
    assert "both input" in run("annotate", "convert", corpus, "-o", corpus, "--overwrite", fails=True)
    assert "--to" in run("annotate", "convert", corpus, "-o", brat, fails=True)
    run("annotate", "convert", corpus, "-o", brat, "--to", "brat")
    assert "both input" in run("annotate", "convert", brat / "1.ann", "-o", brat / "1.txt", "--overwrite", fails=True)
    assert "space" in run("annotate", "convert", corpus, "-o", output, "--overwrite", "--rename", "P=a b", fails=True)
    corpus.write_text("\n")
    assert "no labelled texts" in run("annotate", "convert", corpus, "-o", output, "--overwrite", fails=True)
    assert output.read_text("utf-8") == written


def test_check_names_bad_sequences_and_shared_sentences(run, corpus):
    corpus.with_name("valid.txt").write_text("美 B-C\n國 I-C\n舰 O\n\n新 O\n的 O\n", "utf-8")
    printed = run("annotate", "check", corpus.parent)
    rows = [line.split() for line in printed.splitlines()]
    assert rows[1][:6] == ["[1]", "2", "2", "6", "3", "5"] and ["1", "0", "P"] in rows
    assert f"{corpus}, line 4" in printed and "1 of the 2 sentences" in printed


def test_a_dataset_converts_with_its_labels(run, read_json, dataset, tmp_path):
    assert "实体" in run("annotate", "check", dataset)
    run("annotate", "convert", dataset / "train.tsv", "-o", tmp_path / "train.jsonl")
    assert "国家" in {span["label"] for document in read_json(tmp_path / "train.jsonl") for span in document["spans"]}
