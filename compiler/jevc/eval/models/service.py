"""One JSON endpoint with a bearer key. Every way that it can fail is sorted here."""

import json
import math
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from jevc.errors import JevcError
from jevc.eval.models.failures import Refusal, Rejection, TransientError
from jevc.eval.models.pool import started
from jevc.eval.models.redaction import redacted

Shape = TypeVar("Shape", bound=BaseModel)

# A 403 is about the key, unless it is about what was asked.
_ABOUT_THE_REQUEST = re.compile(r"moderat|flagged|guardrail|content.?(policy|filter)|logprobs", re.I)
_NO_SUCH_MODEL = re.compile(r"(unknown|invalid|not a valid) model\b|model_not_found", re.I)
# Some services report these with status 400.
_BAD_KEY = re.compile(
    r"api.?key (is |has )?(not valid|invalid|expired)|(invalid|incorrect|pass a valid) (x-)?api.?key", re.I
)
_NO_CREDIT = re.compile(
    r"credit balance is too low|insufficient (credits|(account )?balance)|billing hard limit"
    r"|specified API usage limits|account is in good standing|all available credits|budget has been exceeded",
    re.I,
)
# Under status 200, an error's type or message may be all that tells a passing fault.
_BUSY = re.compile(r"rate.?limit|overloaded|too many requests", re.I)
_SERVER_FAULT = re.compile(r"(server|internal|api).error|unavailable|timed?.?out", re.I)
_UNSUPPORTED = re.compile(r"not (supported|implemented)|unsupported", re.I)
# With the code `insufficient_quota`, OpenAI means money, and Alibaba means tokens a minute.
_ALIBABA = re.compile(r"aliyun|alibaba|dashscope|token-limit|(?<!free )allocated quota|'request_id'", re.I)

_certificates = cache(httpx.create_ssl_context)  # slow to load, and an arena has many services


@dataclass(frozen=True)
class Api:
    """Where a protocol is served, and the variables that its users have set."""

    route: str
    default_url: str
    url_variable: str
    key_variable: str


class Service:
    def __init__(
        self, api: Api, base_url: str | None, *, timeout: float, key_variable: str | None = None
    ) -> None:
        base_url = base_url or os.environ.get(api.url_variable, "").strip()
        self._url = _endpoint(base_url or api.default_url, api.route)
        self._variable = key_variable or api.key_variable
        self._key = os.environ.get(self._variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise JevcError(f"{self._variable} holds a space or a character that no key has")
        if not self._key and not base_url:
            raise JevcError(f"set {self._variable}, or give the base URL of a server that needs no key")
        # A password or a key may be part of the address.
        self.address = str(self._url.copy_with(userinfo=b"", query=None, fragment=None))
        self._timeout = timeout
        self._reached = False
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(timeout, connect=timeout / 2),  # so that a dead host is named as one
            verify=_certificates(),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def close(self) -> None:
        self._client.close()

    def post(self, body: dict[str, Any], shape: type[Shape]) -> Shape:
        """Try once. Raises TransientError if another try may do better, and Refusal if it will not."""
        response, content = self._send(body)
        text = content.decode("utf-8-sig", "replace")
        # A plain word is a stand-in for a key, and may well be part of an answer.
        if len(self._key) >= (20 if self._key.isalpha() else 8):
            text = redacted(text, self._key)
        try:
            reply = json.loads(text, parse_float=Decimal)  # costs stay exact
        except (ValueError, RecursionError):
            reply = text
            # A gateway sends 200 and spaces while it waits, and may then lose its provider.
            if response.is_success and text.strip()[:1] in ("", "{"):
                raise TransientError("connection", "the reply ended before its JSON did") from None
        status = _status(response.status_code, reply)
        if status >= 300:
            raise self._failure(status, reply, response.headers)
        if not isinstance(reply, dict):
            raise Refusal("bad_reply", f"the reply from {self.address} is not a JSON object")
        try:
            return shape.model_validate(reply)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            raise Refusal(
                "bad_reply", f"the reply does not fit the protocol: {where}: {fault['msg']}"
            ) from None

    def _send(self, body: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        """httpx times each read alone, and a gateway that waits for its model sends a space now and then."""
        deadline = time.monotonic() + self._timeout

        def exchange() -> tuple[httpx.Response, bytes]:
            headers, content = {"Content-Type": "application/json"}, bytearray()
            with self._client.stream("POST", self._url, content=json.dumps(body), headers=headers) as reply:
                self._reached = True
                for chunk in reply.iter_bytes():
                    if time.monotonic() > deadline:
                        raise TimeoutError  # nobody waits any more: hang up
                    content += chunk
            return reply, bytes(content)

        try:
            return started(exchange).result(self._timeout)
        except (httpx.RequestError, TimeoutError) as error:
            reason = self._quoted(str(error) or type(error).__name__)
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) and not self._reached:
                raise JevcError(f"cannot reach {self.address}: {reason}") from None
            if isinstance(error, httpx.TimeoutException | TimeoutError):
                raise TransientError("timeout", f"no reply within {self._timeout:g} s") from None
            raise TransientError("connection", f"the connection failed: {reason}") from None

    def _failure(self, status: int, reply: Any, headers: httpx.Headers) -> JevcError:
        said = f"HTTP {status}: {self._quoted(_complaint(reply))}".removesuffix(": ")
        wait = retry_after(headers)
        if status != 401 and (status == 402 or "insufficient_quota" in str(reply) or _NO_CREDIT.search(said)):
            if wait is not None or (status == 429 and _ALIBABA.search(f"{self.address} {reply}")):
                return TransientError("rate_limit", said, wait)
            return JevcError(f"the account at {self.address} is out of credit ({said})")
        forbidden = status == 403 and not _ABOUT_THE_REQUEST.search(said)
        if status == 401 or forbidden or (status == 400 and _BAD_KEY.search(said)):
            # Its own words are left out, since servers quote parts of the key in them.
            problem = (
                f"refused the key in {self._variable}" if self._key else f"needs a key: set {self._variable}"
            )
            return JevcError(f"{self.address} {problem} (HTTP {status})")
        if status in (429, 529):
            return TransientError("rate_limit", said, wait)
        if status == 408 or (status >= 500 and not (status <= 501 and _UNSUPPORTED.search(said))):
            return TransientError("timeout" if status == 408 else "server_error", said, wait)
        if status < 400 or status in (404, 405) or _NO_SUCH_MODEL.search(said):
            return NotServed(f"{self.address} answered {said}")
        return Rejection(said, _complaint(reply))

    def _quoted(self, text: str) -> str:
        """Another's words, on one short line and without our secrets."""
        for secret in (self._key, self._url.password, *self._url.params.values()):
            if len(secret) > 3:
                text = redacted(text, secret)
        text = " ".join(text.split())
        return text if len(text) <= 300 else text[:299] + "…"


class NotServed(JevcError):
    """The server has no such route, or no such model."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}\nCheck the base URL and the model's name.")
        self.reason = reason


def _endpoint(base_url: str, route: str) -> httpx.URL:
    """The base URL may be a bare host, end in /v1, or be the whole address."""
    try:
        url = httpx.URL(base_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise JevcError("a base URL starts with http:// or https://, as in http://localhost:8080")
    path = url.path.rstrip("/").removesuffix(route)
    if route.startswith("/v1/"):
        path = path.removesuffix("/v1")
    elif not path:
        path = "/v1"
    return url.copy_with(path=path + route)


def _status(status: int, reply: Any) -> int:
    """A gateway that has already sent 200 puts a later failure, with its status, in the body."""
    if status >= 300 or not isinstance(reply, dict) or not reply.get("error"):
        return status
    code = reply["error"].get("code") if isinstance(reply["error"], dict) else None
    if re.fullmatch("[45][0-9][0-9]", str(code)):
        return int(str(code))
    error = str(reply["error"])
    return 429 if _BUSY.search(error) else 500 if _SERVER_FAULT.search(error) else 400


def _complaint(reply: Any) -> str:
    """The message in an error's body, however the server nests it."""
    match reply:
        case {"msg": str(message), "loc": list(place)}:
            return f"{'.'.join(map(str, place))}: {message}"
        case {"metadata": {"raw": raw}} if raw:  # a gateway passes on its provider's own reply
            with suppress(ValueError, TypeError, RecursionError):
                raw = json.loads(raw)
            return ": ".join(filter(None, (_complaint(reply.get("message")), _complaint(raw) or str(raw))))
        case dict():
            return _complaint(reply.get("error") or reply.get("detail") or reply.get("message"))
        case list():
            return "; ".join(map(_complaint, reply))
    return reply if isinstance(reply, str) else ""


def retry_after(headers: httpx.Headers) -> float | None:
    """The seconds that the server asks us to wait, if it says."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = headers.get(name, "")
        try:
            seconds = float(value) / per_second
        except ValueError:
            try:
                seconds = parsedate_to_datetime(value).timestamp() - time.time()
            except (ValueError, OverflowError):
                continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None
