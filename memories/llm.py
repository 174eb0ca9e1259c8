"""The only module that talks to a hosted model."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import openai
from django.conf import settings

from memories.extraction.types import ExtractorUnavailableError, WindowFailedError

# With these, the fault is in this request. Any other error would meet every request, and counts as an outage.
REQUEST_FAULTS = (openai.BadRequestError, openai.UnprocessableEntityError)
MAX_EXTRACTION_TOKENS = 4096


class ReplyFailedError(Exception):
    """The model gave no reply, or broke off."""


def structured(system: str, user: str, schema: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """The model's answer as JSON, and the tokens that it used."""
    try:
        completion = _client().chat.completions.create(
            model=settings.MODEL,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
            response_format={"type": "json_schema", "json_schema": {"name": "facts", "strict": True, "schema": schema}},
            max_completion_tokens=MAX_EXTRACTION_TOKENS,
            store=False,
        )
        choice = completion.choices[0]
        answer = json.loads(choice.message.content or "", strict=False)
    except (*REQUEST_FAULTS, ValueError, TypeError, AttributeError, IndexError) as error:
        # The SDK does not check a reply's shape. The cause is dropped, as it may quote the parent.
        raise WindowFailedError(type(error).__name__) from None
    except openai.OpenAIError as error:
        raise ExtractorUnavailableError(type(error).__name__) from None
    if choice.finish_reason in ("length", "content_filter") or not isinstance(answer, dict):
        raise WindowFailedError("incomplete")
    return answer, (completion.usage.total_tokens or 0) if completion.usage else 0


def stream_reply(messages: list[Any]) -> Iterator[str]:
    try:
        with _client().chat.completions.create(
            model=settings.MODEL, messages=messages, stream=True, store=False
        ) as chunks:
            for chunk in chunks:
                if chunk.choices and chunk.choices[0].delta.content:
                    yield chunk.choices[0].delta.content
    except (openai.OpenAIError, ValueError) as error:
        raise ReplyFailedError(type(error).__name__) from None


def _client() -> openai.OpenAI:
    return _connect(settings.MODEL_URL, settings.MODEL_KEY, settings.MODEL_TIMEOUT)


@cache
def _connect(url: str, key: str, timeout: float) -> openai.OpenAI:
    # Retrying is the pipeline's job. A model on the operator's own server may need no key, but the SDK wants one.
    return openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=0)
