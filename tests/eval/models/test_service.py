import time
from contextlib import closing
from email.utils import formatdate
from threading import Event

import httpx
import pytest

from jevc.errors import JevcError
from jevc.eval.models import chat, systemone
from jevc.eval.models.failures import TRIES, Refusal, TransientError, with_retries
from jevc.eval.models.service import Service, retry_after
from jevc.eval.models.usage import Metered
from tests.eval.models.servers import Http

KEY = "sk-secret-0123456789"
FINE = {"model": "served"}


def post(url, api=systemone.API, timeout=30):
    service = Service(api, url, timeout=timeout)
    try:
        return with_retries(lambda: service.post({}, Metered))
    finally:
        service.close()


@pytest.mark.parametrize(
    ("api", "base", "path"),
    [
        (systemone.API, "", "/v1/systemone"),
        (systemone.API, "/v1/", "/v1/systemone"),
        (systemone.API, "/api", "/api/v1/systemone"),
        (systemone.API, "/v1/systemone", "/v1/systemone"),
        (chat.API, "/", "/v1/chat/completions"),
        (chat.API, "/v1", "/v1/chat/completions"),
        (chat.API, "/v1/chat/completions", "/v1/chat/completions"),
        (chat.API, "/v1beta/openai/?version=3", "/v1beta/openai/chat/completions?version=3"),
    ],
)
def test_base_urls_as_people_write_them(servers, api, base, path):
    server = servers.scripted([FINE])
    post(server.url + base, api)
    assert (server.paths, server.keys) == ([path], [None])


def test_address_and_key_come_from_the_environment(servers, monkeypatch):
    server = servers.scripted([FINE])
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("HOME_MADE_URL", server.url)
    post(None, chat.Api("/chat/completions", "http://127.0.0.1:1", "HOME_MADE_URL", "OPENAI_API_KEY"))
    assert server.keys == [f"Bearer {KEY}"]


def test_a_default_address_needs_a_key(servers):
    server = servers.scripted([FINE])
    with pytest.raises(JevcError, match="set TYPESAFE_API_KEY"):
        post(None, chat.Api("/x", server.url, "TYPESAFE_BASE_URL", "TYPESAFE_API_KEY"))
    assert not server.bodies


@pytest.mark.parametrize("url", ["127.0.0.1:8080", "ftp://127.0.0.1", "http://", "http://127.0.0.1:port"])
def test_a_bad_base_url(url):
    with pytest.raises(JevcError, match="starts with http"):
        Service(systemone.API, url, timeout=1)


@pytest.mark.parametrize(
    "fault",
    [
        *map(Http, (408, 429, 500, 503, 529, None)),
        *({"error": {"code": code, "message": "upstream"}} for code in (502, "429", "rate_limit_exceeded")),
        *({"error": {"type": type, "message": "sorry"}} for type in ("overloaded_error", "server_error")),
        *(Http(200, body) for body in (" \n ", '{"choices": [{"mess')),
        *(
            Http(429, {"error": {"message": message, "code": "insufficient_quota"}})
            for message in ("Allocated quota exceeded", "You exceeded your current quota. See #token-limit")
        ),
    ],
)
def test_passing_faults_are_retried_with_backoff(servers, pauses, fault):
    assert post(servers.scripted([fault, fault, fault, FINE]).url).served_by == "served"
    assert pauses == pytest.approx([0.625, 1.125, 2.125], abs=0.125)


def test_a_timeout_is_retried_until_the_tries_run_out(servers, pauses):
    release = Event()
    server = servers.scripted(lambda _: release.wait(30) and FINE)
    with pytest.raises(TransientError, match=r"no reply within 0\.1 s"):
        post(server.url, timeout=0.1)
    release.set()
    assert len(pauses) == TRIES - 1


def test_retry_after_is_honoured(servers, pauses):
    script = [Http(429, headers={"Retry-After": "7"}), Http(503, headers={"retry-after-ms": "250"}), FINE]
    post(servers.scripted(script).url)
    post(servers.scripted([Http(402, "requests in flight", {"Retry-After": "2"}), FINE]).url)
    assert pauses == [7, 0.25, 2]
    with pytest.raises(JevcError, match="a pause of 60 minutes"):
        post(servers.scripted([Http(429, headers={"Retry-After": "3600"})]).url)


def test_retry_after_may_be_a_date_or_nonsense(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_000_000.0)
    values = [formatdate(1_000_040, usegmt=True), formatdate(5, usegmt=True), "-3", "soon", "nan", ""]
    assert [retry_after(httpx.Headers({"Retry-After": v})) for v in values] == [40, 0, 0, None, None, None]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Http(401, {"error": {"message": "Wrong key sk-sec***6789"}}), "refused the key in TYPESAFE_API_KEY"),
        (Http(403, "Forbidden"), "refused the key"),
        (Http(402, {"error": {"message": "pay"}}), "out of credit"),
        (Http(429, {"error": {"message": "quota", "code": "insufficient_quota"}}), "out of credit"),
        (Http(400, {"error": {"message": "Your credit balance is too low"}}), "out of credit"),
        (Http(429, {"error": {"message": "Insufficient balance. Please recharge."}}), "out of credit"),
        (Http(403, {"error": "Your team has used all available credits"}), "out of credit"),
        (Http(400, [{"error": {"message": "API key not valid. Please pass one."}}]), "refused the key"),
        (Http(400, {"error": "Incorrect API key provided: sk***6789"}), "refused the key"),
        (Http(404, f"no route for {KEY}"), "Check the base URL"),
        (Http(400, {"detail": {"message": "Unknown model: x"}}), "Unknown model: x"),
        (Http(307, headers={"Location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_faults_that_end_a_run_at_once(servers, monkeypatch, reply, message):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    server = servers.scripted([reply])
    with pytest.raises(JevcError, match=message) as stop:
        post(server.url)
    assert not isinstance(stop.value, Refusal)
    assert "6789" not in str(stop.value)
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Http(422, {"detail": [{"loc": ["body", "state"], "msg": "long"}]}), "HTTP 422: body.state: long"),
        (Http(400, {"error": f"you sent\n{KEY}"}), "HTTP 400: you sent [key]"),
        (Http(403, {"error": {"message": "input was flagged"}}), "HTTP 403: input was flagged"),
        *(
            (
                Http(400, {"error": {"message": "Upstream", "metadata": {"raw": raw}}}),
                "HTTP 400: Upstream: no",
            )
            for raw in ("no", '{"error": {"message": "no"}}', {"message": "no"})
        ),
        (Http(413), "HTTP 413"),
        (Http(501, {"error": "logprobs not implemented"}), "HTTP 501: logprobs not implemented"),
        ({"error": "no"}, "HTTP 400: no"),
    ],
)
def test_refusals_give_the_servers_reason(servers, monkeypatch, pauses, reply, message):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    with pytest.raises(Refusal) as refusal:
        post(servers.scripted([reply]).url)
    assert (str(refusal.value), pauses) == (message, [])


def test_secrets_in_an_address_or_a_reply_are_not_passed_on(servers, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    assert post(servers.scripted([{"model": KEY}]).url).served_by == "[key]"
    url = servers.scripted([Http(404, "no /?key=hunter3")]).url.replace("//", "//me:hunter2@")
    with pytest.raises(JevcError, match="HTTP 404") as stop:
        post(f"{url}?key=hunter3")
    assert "hunter" not in str(stop.value)


def test_a_key_that_cannot_be_sent_is_not_quoted(servers, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "sk-sec\nret")
    with pytest.raises(JevcError, match=r"^TYPESAFE_API_KEY holds a space or a character that no key has$"):
        post(servers.scripted([FINE]).url)


def test_a_server_that_was_never_there_is_not_waited_for(servers, pauses):
    url = servers.scripted([FINE]).url
    servers.stop()
    with pytest.raises(JevcError, match=f"cannot reach {url}/v1/systemone"):
        post(url)
    assert not pauses


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ('{"cost": 0.12345678901234567890123}', "0.12345678901234567890123"),
        ('{"cost": 0}', "0"),
        *((f'{{"cost": {bad}}}', "None") for bad in ("null", "-1", "NaN", "true", '"free"', "1e999")),
        ("[]", "None"),
    ],
)
def test_cost_is_exact_or_unknown(servers, usage, cost):
    assert str(post(servers.scripted([f'{{"usage": {usage}}}']).url).cost) == cost


def test_the_timeout_bounds_a_reply_that_trickles(servers):
    def spaces():
        for _ in range(200):
            time.sleep(0.01)
            yield b" "
        yield b"{}"

    service = Service(systemone.API, servers.scripted(lambda _: Http(200, spaces())).url, timeout=0.2)
    with closing(service), pytest.raises(TransientError, match="no reply within"):
        service.post({}, Metered)


@pytest.mark.parametrize("slash", ["\\/", "\\\\\\/", "\\u002F", "%2F", "&#x2F;"])
@pytest.mark.parametrize("status", [200, 400])
def test_a_key_is_hidden_however_it_is_escaped(servers, monkeypatch, slash, status):
    monkeypatch.setenv("TYPESAFE_API_KEY", "sk-abc/def+123")
    field = "model" if status == 200 else "error"
    url = servers.scripted([Http(status, f'{{"{field}": "got sk-abc{slash}def+123"}}')]).url
    try:
        said = post(url).served_by
    except Refusal as refusal:
        said = str(refusal)
    assert said.endswith("got [key]")
