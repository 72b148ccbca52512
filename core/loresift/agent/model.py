"""One question to an OpenAI-compatible endpoint, answered in JSON within a total deadline."""

import json
import math
import threading
import time
from concurrent.futures import Future
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from loresift.agent.log import Aborted, Run
from loresift.agent.options import Route
from loresift.env import Env
from loresift.sources.sanitize import prompt_json
from loresift.units import parse_time

_MAX_REPLY_BYTES = 1 << 20
_BACK_OFF_SECONDS = (0.5, 1.0, 2.0)
_PASSING = (429, 500, 502, 503, 504)
_STATUS_STAGES = {401: "aborted:key", 403: "aborted:key", 402: "aborted:quota", 429: "aborted:busy"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_OTHER_NAMES = {"max_tokens": "max_completion_tokens", "response_format": None}
"""What some servers reject, and what they take instead. OpenAI's newer models reject the first,
and LM Studio the second."""


class _Passing(Aborted):
    """A refusal that may be over after a pause."""

    def __init__(self, stage: str, status: str, wait: float) -> None:
        super().__init__(stage, status)
        self.wait = wait


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class Model:
    """It notes its name and tokens in `run`. A failure is `Aborted`, and quotes no reply."""

    def __init__(self, env: Env, route: Route, run: Run, seconds: float) -> None:
        self._route, self._run = route, run
        self._key = (route.key or env.variables.get(route.key_variable, "")).strip()
        self._deadline = time.monotonic() + seconds
        run.model = route.name

    def ask[T](self, instructions: str, data: object, shape: type[T], max_tokens: int) -> T:
        """`data` goes as one JSON value, so no text in it can forge a role."""
        body = {
            "model": self._route.name,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": prompt_json(data)},
            ],
            "response_format": {"type": "json_object"},
            "max_tokens": max_tokens,
            "stream": False,
        }
        answer: Future[T] = Future()

        def work() -> None:
            try:
                answer.set_result(_parse(self._with_retries(body), shape))
            except Exception as error:
                answer.set_exception(error)

        # No socket time-out covers a name look-up, or a server that drips blank lines.
        threading.Thread(target=work, daemon=True).start()
        try:
            return answer.result(self._seconds_left())
        except TimeoutError:
            raise Aborted("timeout") from None

    def _with_retries(self, body: dict[str, Any]) -> str:
        pauses, empty_replies = iter(_BACK_OFF_SECONDS), 0
        while empty_replies < 2:
            try:
                if content := self._content(self._post(body)):
                    return content
                empty_replies += 1
            except _Passing as failure:
                pause = max(next(pauses, math.inf), failure.wait)
                if pause >= self._seconds_left():
                    raise
                time.sleep(pause)
        raise Aborted("aborted:empty-reply")

    def _post(self, body: dict[str, Any]) -> bytes:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            base = httpx.URL(self._route.url.strip())
            path = base.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
            if f".{base.host}".endswith(".deepseek.com"):
                body = {**body, "thinking": {"type": "disabled"}}
            with httpx.stream(
                "POST",
                base.copy_with(path=path),
                content=json.dumps(body).encode(),
                headers=headers,
                timeout=self._seconds_left(),
                trust_env=base.host not in _LOOPBACK,  # a local model is not reached by a proxy
            ) as response:
                data = self._read(response)
        except httpx.TimeoutException:
            raise Aborted("timeout") from None
        except httpx.InvalidURL, httpx.UnsupportedProtocol:
            raise Aborted("aborted:bad-url") from None
        except httpx.LocalProtocolError, UnicodeEncodeError:
            raise Aborted("aborted:key") from None
        except httpx.HTTPError as error:
            raise Aborted("aborted:unreachable", type(error).__name__) from None
        if response.status_code == httpx.codes.BAD_REQUEST and (other := _reworded(body, data)):
            return self._post(other)
        if not response.is_success:
            raise _refused(response, data)
        return data

    def _read(self, response: httpx.Response) -> bytes:
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > _MAX_REPLY_BYTES:
                raise Aborted("aborted:invalid-reply")
            self._seconds_left()
        return bytes(data)

    def _content(self, data: bytes) -> str:
        if not data.strip():
            return ""
        completion, run = _parse(data, _Completion), self._run
        usage = completion.usage or _Usage()
        if usage.prompt_tokens is not None:
            run.tokens_in = (run.tokens_in or 0) + usage.prompt_tokens
        if usage.completion_tokens is not None:
            run.tokens_out = (run.tokens_out or 0) + usage.completion_tokens
        for choice in completion.choices:
            if choice.finish_reason == "length":
                raise Aborted("aborted:cut-off")
            if choice.finish_reason in ("content_filter", "insufficient_system_resource"):
                raise Aborted("aborted:declined", choice.finish_reason)
            return _unwrapped(choice.message.content or "")
        return ""

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise Aborted("timeout")
        return left


def _unwrapped(content: str) -> str:
    """Local servers may ignore JSON mode, and leave the model's reasoning or a fence around it."""
    content = content.strip()
    if content.startswith("<think>"):
        content = content.partition("</think>")[2].strip()
    return content.removeprefix("```json").strip("`").strip()


def _parse[T](text: str | bytes, shape: type[T]) -> T:
    try:
        return msgspec.convert(json.loads(text), shape)
    except ValueError, RecursionError:
        raise Aborted("aborted:invalid-reply") from None


def _reworded(body: dict[str, Any], complaint: bytes) -> dict[str, Any] | None:
    """The request without a parameter that the server says it doesn't support."""
    for name, other in _OTHER_NAMES.items():
        if name in body and (other or name).encode() in complaint:
            rest = {key: value for key, value in body.items() if key != name}
            return {**rest, other: body[name]} if other else rest
    return None


def _refused(response: httpx.Response, data: bytes) -> Aborted:
    status = response.status_code
    if status == 429 and b'"insufficient_quota"' in data:
        return Aborted("aborted:quota", str(status))
    stage = _STATUS_STAGES.get(status, "aborted:http")
    if status in _PASSING:
        return _Passing(stage, str(status), _retry_after(response.headers.get("Retry-After", "0")))
    return Aborted(stage, str(status))


def _retry_after(value: str) -> float:
    """The header gives seconds, or a date."""
    try:
        return float(value)
    except ValueError:
        return (parse_time(value) or 0) / 1000 - time.time()
