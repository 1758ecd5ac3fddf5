import json

import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.client import Client
from tests.harness.ports import free_port
from tests.harness.waiting import eventually

TOKEN = "the-token-of-the-metrics"


def scrape(url, token=TOKEN):
    return requests.get(f"{url}/metrics", headers={"Authorization": f"Bearer {token}"}, timeout=30)


def figures(url):
    families = text_string_to_metric_families(scrape(url).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_there_are_no_metrics_without_a_token(client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_metrics_and_logs_follow_a_reply_across_processes(site, provider, ada):
    site.env |= {
        "STEADYCHAT_METRICS_TOKEN": TOKEN,
        "STEADYCHAT_LOG_FORMAT": "json",
        "STEADYCHAT_LEASE_SECONDS": "2",
        "STEADYCHAT_MAX_REPLIES_PER_USER": "2",
    }
    client = Client(ada, server := site.serve())
    path = f"/api/conversations/{client.conversation()}/messages/"
    sent, _, refused = (client.request("POST", path, {"text": "private"}) for _ in range(3))
    provider.next_call().say("private")
    client.until_text(reply := sent.json()["reply"], "private")

    seen = figures(server.url)
    assert (refused.status_code, seen["steadychat_refusals_total", "too_many"]) == (429, 1)
    assert [seen["steadychat_replies", status] for status in ("streaming", "queued", "waiting")] == [1, 1, 0]
    assert (seen["streams_first_token_seconds_count",], seen["streams_running",]) == (1, 1)
    assert seen["streams_commit_seconds_count",] >= 1
    assert scrape(server.url, "wrong").status_code == 401
    assert not any(word in scrape(server.url).text for word in ("private", "ada", reply["id"]))

    server.kill()
    eventually((worker := site.start("worker", "--metrics-port", str(port := free_port()))).is_ready)
    provider.next_call().answer("private")
    eventually(lambda: figures(f"http://127.0.0.1:{port}").get(("streams_endings_total", "complete")))
    assert figures(f"http://127.0.0.1:{port}")["streams_takeovers_total",] == 1
    assert scrape(f"http://127.0.0.1:{port}", "wrong").status_code == 401

    lines = [json.loads(line) for line in (server.output + worker.output).splitlines() if line[:1] == "{"]
    of_request = {
        line["event"]: line for line in lines if line.get("request") == sent.headers["X-Request-ID"]
    }
    assert of_request["stream_queued"]["stream"] == reply["id"]
    assert of_request["request"]["route"] == "api/conversations/<uuid:conversation>/messages/"
    assert {"stream_taken_over", "stream_ended"} <= {
        line["event"] for line in lines if line.get("stream") == reply["id"]
    }
