import json
import signal
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families

from mindyou.engine import heartbeat
from mindyou.engine.runtime import Runtime
from tests.support.commands import mindyou
from tests.support.firing import fire_all_due
from tests.support.server import refusal, serving, serving_here, streamed


def measured(server):
    text = server.api().get(f"{server.url}/metrics").text
    families = text_string_to_metric_families(text)
    return {(each.name[8:], *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_show_backlog_lateness_and_failures_for_everyone_and_name_no_one(server, runtime, clock):
    for owner in ("ann", "bob"):
        server.api(owner).post("/reminders", json={"text": "private", "after": 60})
    clock.advance(seconds=90)
    before = measured(server)
    assert (before["backlog_reminders",], before["lateness_seconds",], before["worker_running",]) == (2, 30, 0)
    fire_all_due(runtime)
    runtime.db.run("UPDATE deliveries SET state = 'failed' WHERE owner = 'bob'")
    after = measured(server)
    assert (after["backlog_reminders",], after["lateness_seconds",], after["recent_lateness_seconds", "1.0"]) == (
        0,
        0,
        30,
    )
    assert after["waiting_deliveries",] == after["failed_pushes",] == after["recent_deliveries", "failed"] == 1
    assert not any(word in str(after) for word in ("ann", "bob", "private"))
    assert refusal(server.api("ann").get(f"{server.url}/metrics"))[:2] == (403, "not_allowed")
    assert server.client().get("/metrics").status_code == 401


def test_without_its_store_a_server_is_alive_but_not_ready_and_then_recovers(cluster, postgres_url):
    runtime, name = Runtime(database_url=postgres_url), postgres_url.split("/")[3].partition("?")[0]
    with serving_here(runtime) as server:
        probe, api = server.client(headers={"Host": "pod-7"}), server.api("ann")
        assert probe.get("/readyz").status_code == 200
        cluster.run(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cluster.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        assert probe.get("/healthz").status_code == 200
        for response in (probe.get("/readyz"), api.get("/reminders")):
            assert refusal(response)[:2] == (503, "store_unavailable")
            assert response.headers["retry-after"] and name not in response.text
        cluster.run(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert api.get("/reminders").status_code == 200
    runtime.close()


def test_the_pages_address_is_known_only_while_it_runs(runtime, clock):
    with serving_here(runtime) as server:
        assert heartbeat.page_url(runtime.scope("ann")) == server.url
    assert heartbeat.page_url(runtime.scope()) is None
    heartbeat.announce_page(runtime, server.url)
    clock.advance(seconds=30)
    assert heartbeat.page_url(runtime.scope()) is None


def test_serve_signs_in_fires_prints_and_stops_cleanly_with_requests_held_open():
    with serving() as server, ThreadPoolExecutor(1) as pool:
        api = server.api()
        waiting = pool.submit(api.post, "/wakes", json={"conversation": "idle", "attended": False, "wait": 25})
        assert server.url.startswith("http://127.0.0.1:")
        assert server.client(follow_redirects=True).get(server.sign_in_url).url.path == "/"
        assert "is in use" in mindyou("serve", "--port", server.url.rpartition(":")[2], expect=1).stderr
        with streamed(api) as stream:
            api.post("/reminders", json={"text": "stretch your legs", "after": 1})
            assert next(stream)["text"] == "stretch your legs"
            server.process.send_signal(signal.SIGTERM)
            assert list(stream) == []
        assert waiting.result().status_code == 204
        assert server.process.wait(20) == 0
        output = server.output()
    assert "mindyou add" in output and "stretch your legs" in output
    assert output.count("key=") == 1 and "Traceback" not in output


def test_a_shared_server_logs_json_with_no_text_search_or_secret(postgres_url):
    with serving(env={"MINDYOU_DATABASE_URL": postgres_url}) as server:
        api = server.api("ann")
        with streamed(api) as stream:
            api.post("/reminders", json={"text": "zebra", "after": 1})
            next(stream)
        api.get("/reminders", params={"search": "zebra"})
        api.get("/zebra")
        api.post("/reminders", json={"text": "x", "when": "zebra"})
        api.post(f"{server.url}/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "zebra"})
        server.client().get("/enter?key=zebra")
        server.process.terminate()
        server.process.wait(20)
        output = server.output()
    assert not any(word in output for word in ("zebra", "key=", api.headers["authorization"].split()[1]))
    lines = [json.loads(line) for line in output.splitlines() if line != server.url]
    requests = [(line["route"], line["status"], line.get("owner")) for line in lines if line["message"] == "request"]
    assert {("add_reminder", 201, "ann"), ("add_reminder", 422, "ann"), (None, 404, None)} <= set(requests)
