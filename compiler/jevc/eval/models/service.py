"""One JSON endpoint with a bearer key. Every way that it can fail is sorted here."""

import json
import math
import os
import re
import time
from dataclasses import dataclass
from decimal import Decimal
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from jevc.errors import JevcError
from jevc.eval.models.failures import Refusal, Rejection, TransientError

Shape = TypeVar("Shape", bound=BaseModel)

# A 403 is about the key, unless it is about what was asked.
_ABOUT_THE_REQUEST = re.compile(r"moderat|flagged|guardrail|content.?(policy|filter)|logprobs", re.I)
_NO_SUCH_MODEL = re.compile(r"(unknown|invalid|not a valid) model\b|model_not_found", re.I)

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
            timeout=timeout,
            verify=_certificates(),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def close(self) -> None:
        self._client.close()

    def post(self, body: dict[str, Any], shape: type[Shape]) -> Shape:
        """Try once. Raises TransientError if another try may do better, and Refusal if it will not."""
        response = self._send(body)
        text = response.content.decode("utf-8-sig", "replace")
        # A plain word is a stand-in for a key, and may well be part of an answer.
        if len(self._key) >= 8 and not self._key.isalpha():
            text = text.replace(self._key, "[key]")
        try:
            reply = json.loads(text, parse_float=Decimal)  # costs stay exact
        except (ValueError, RecursionError):
            reply = text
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

    def _send(self, body: dict[str, Any]) -> httpx.Response:
        try:
            response = self._client.post(
                self._url, content=json.dumps(body), headers={"Content-Type": "application/json"}
            )
        except httpx.RequestError as error:
            reason = self._quoted(str(error) or type(error).__name__)
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) and not self._reached:
                raise JevcError(f"cannot reach {self.address}: {reason}") from None
            if isinstance(error, httpx.TimeoutException):
                raise TransientError("timeout", f"no reply within {self._timeout:g} s") from None
            raise TransientError("connection", f"the connection failed: {reason}") from None
        self._reached = True
        return response

    def _failure(self, status: int, reply: Any, headers: httpx.Headers) -> JevcError:
        said = f"HTTP {status}: {self._quoted(_complaint(reply))}".removesuffix(": ")
        if status == 401 or (status == 403 and not _ABOUT_THE_REQUEST.search(said)):
            # Its own words are left out, since servers quote parts of the key in them.
            problem = (
                f"refused the key in {self._variable}" if self._key else f"needs a key: set {self._variable}"
            )
            return JevcError(f"{self.address} {problem} (HTTP {status})")
        if status == 402 or "insufficient_quota" in str(reply):
            return JevcError(f"the account at {self.address} is out of credit ({said})")
        if status in (429, 529):
            return TransientError("rate_limit", said, retry_after(headers))
        if status == 408 or status >= 500:
            return TransientError("timeout" if status == 408 else "server_error", said, retry_after(headers))
        if status < 400 or status in (404, 405) or _NO_SUCH_MODEL.search(said):
            return NotServed(f"{self.address} answered {said}")
        return Rejection(said, _complaint(reply))

    def _quoted(self, text: str) -> str:
        """Another's words, on one short line and without our secrets."""
        for secret in (self._key, self._url.password, *self._url.params.values()):
            if len(secret) > 3:
                text = text.replace(secret, "[key]")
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
    return code if isinstance(code, int) and 400 <= code < 600 else 400


def _complaint(reply: Any) -> str:
    """The message in an error's body, however the server nests it."""
    match reply:
        case {"msg": str(message), "loc": list(place)}:
            return f"{'.'.join(map(str, place))}: {message}"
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
