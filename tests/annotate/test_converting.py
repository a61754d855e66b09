import json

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
    run("annotate", "convert", corpus, "-o", output)
    output.write_text(written := written + "改\tO\n", "utf-8")
    assert "--overwrite" in run("annotate", "convert", corpus, "-o", output, fails=True)
    assert "both input" in run("annotate", "convert", corpus, "-o", corpus, "--overwrite", fails=True)
    assert "--to" in run("annotate", "convert", corpus, "-o", brat, fails=True)
    run("annotate", "convert", corpus, "-o", brat, "--to", "brat")
    assert "both input" in run("annotate", "convert", brat / "1.ann", "-o", brat / "1.txt", "--overwrite", fails=True)
    assert "space" in run("annotate", "convert", corpus, "-o", output, "--overwrite", "--rename", "P=a b", fails=True)
    corpus.write_text("\n")
    assert "no labelled texts" in run("annotate", "convert", corpus, "-o", output, "--overwrite", fails=True)
    assert output.read_text("utf-8") == written


def test_an_encoding_can_be_named(run, read_json, corpus, tmp_path):
    corpus.write_text(BIO, "euc-jp", "ignore")
    run("annotate", "convert", corpus, "-o", tmp_path / "out.jsonl", "--encoding", "euc-jp")
    assert read_json(tmp_path / "out.jsonl")[0]["spans"][0]["text"] == "美国"


def test_owners_survive_renaming_and_their_loss_is_counted(run, read_json, tmp_path):
    spans = [
        {"start": 0, "end": 2, "label": "实体", "thing": 1},
        {"start": 4, "end": 6, "label": "实体", "thing": 2, "links": [["搭载", 1]]},
        {"start": 8, "end": 11, "label": "重量", "thing": 1},
    ]
    source, brat, back = tmp_path / "a.jsonl", tmp_path / "brat", tmp_path / "b.jsonl"
    source.write_text(json.dumps({"text": "云杉携带松针。重41吨。", "spans": spans}))
    run("annotate", "convert", source, "-o", brat, "--to", "brat", "--rename", "实体=name", "--rename", "搭载=carries")
    assert "1  links carries" in run("annotate", "check", brat)
    run("annotate", "convert", brat, "-o", back)
    found = [(span["label"], span["thing"], span.get("links")) for span in read_json(back)[0]["spans"]]
    assert found == [("name", 1, None), ("name", 2, [{"relation": "carries", "thing": 1}]), ("重量", 1, None)]
    assert "1 texts without their owners" in run("annotate", "convert", source, "-o", tmp_path / "a.bio")
    assert "1 owners and links left out" in run("annotate", "convert", source, "-o", tmp_path / "a.json", "--sentences")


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
