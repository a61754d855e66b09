"""The knowledge base's API."""

import httpx
import pytest


@pytest.fixture(scope="module")
def client(kb_url):
    with httpx.Client(base_url=f"{kb_url}/kb", timeout=60, trust_env=False) as client:
        yield client


def test_the_answers_are_the_librarys(client, kb):
    record = kb.show("云杉20", 1)
    assert client.get("/summary").json() == kb.summary()
    assert client.get("/search", params={"q": "驱逐", "limit": 3}).json() == {"things": kb.search("驱逐", 3)}
    assert client.get("/show", params={"name": "云杉20", "evidence": 1}).json() == record
    assert client.get(f"/things/{record['id']}?evidence=1").json() == record
    where = ["排水量>8000吨", "国家=法国"]
    found = client.get("/find", params={"where": where, "by": "国家", "column": "类型", "limit": 2, "offset": 1}).json()
    assert found == kb.find(*where, by="国家", columns=["类型"], limit=2, offset=1).to_json() and found["total"] == 33


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/show?name=云衫-20战斗机", 404, "云杉-20战斗机"),
        ("/things/7", 404, "7"),
        (f"/things/{10**30}", 422, "id"),
        ("/find?where=排水量", 400, "not a condition"),
        ("/find?by=x';DROP TABLE things;--", 400, "attribute"),
        ("/find?limit=-1", 422, "limit"),
        ("/find?" + "where=国家=法国&" * 31, 422, "where"),
        ("/search", 422, "q"),
    ],
)
def test_a_bad_question_is_told_why(client, path, status, cause):
    response = client.get(path)
    assert response.status_code == status and cause in response.json()["detail"]


def test_values_stay_text_and_nothing_can_be_written(client, kb):
    before = kb.path.read_bytes()
    assert client.get("/find", params={"where": "国家~x' OR '1'='1"}).json()["total"] == 0
    assert client.post("/find", json={}).status_code == client.delete("/things/7").status_code == 405
    assert kb.path.read_bytes() == before


def test_the_command_refuses_a_file_that_is_no_knowledge_base(run, sample):
    assert sample.name in run("wuku", "serve", "--kb", sample, "--port", 0, fails=True)
