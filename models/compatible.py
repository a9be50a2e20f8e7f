"""ChatOpenAI, adjusted so that one configuration suits OpenAI and the servers that imitate it."""

import json
import math
from typing import Any
from uuid import uuid4

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ..settings import OPENAI_URL, Endpoint
from . import reasoning, responses
from .faults import NoCompletion

CONNECT_SECONDS = 10.0
LARGEST_COUNT = 10**9  # tokens in one call


class CompatibleChatOpenAI(ChatOpenAI):
    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        """Replies from both APIs are read as chat completions, so that each fault is mended once."""
        payload = self._get_request_payload(messages, stop=stop, **kwargs)
        api = self.root_client.responses if self.use_responses_api else self.root_client.chat.completions
        reply = api.create(**payload)
        if not isinstance(reply, openai.BaseModel):
            raise NoCompletion(reply)
        body: dict[str, Any] = reply.to_dict(warnings=False)
        if self.use_responses_api and body.get("output") is not None:
            body = responses.as_completion(body)
        choice = (body.get("choices") or [{}])[0]
        if (error := body.get("error") or choice.get("error")) or not choice.get("message"):
            raise NoCompletion(error or body)
        message = choice["message"] | {"role": "assistant"}
        _mend_calls(message.get("tool_calls") or [])
        text, opaque = reasoning.split(message)
        choice = choice | {"message": message | {"content": text}}
        result = self._create_chat_result({"choices": [choice], "usage": _usage(body.get("usage"))})
        if opaque:
            kept = {"server": self.openai_api_base, **opaque}
            result.generations[0].message.additional_kwargs[reasoning.OPAQUE] = kept
        return result

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict:
        build, messages = super()._get_request_payload, self._convert_input(input_).to_messages()
        payload = build(messages, stop=stop, **kwargs)
        opaque = [reasoning.kept(message, self.openai_api_base) for message in messages]
        if self.use_responses_api:
            payload["input"] = [
                item
                for message, kept in zip(messages, opaque, strict=True)
                for item in responses.replayed(message, kept.get("items", [])) or build([message])["input"]
            ]
            return payload | {"store": False, "include": ["reasoning.encrypted_content"]}
        reasoning.restore(payload["messages"], opaque)
        if "max_completion_tokens" in payload and self.openai_api_base != OPENAI_URL:
            payload["max_tokens"] = payload.pop("max_completion_tokens")  # Ollama knows only the older name
        return payload


def _mend_calls(calls: list[dict[str, Any]]) -> None:
    for number, call in enumerate(calls):
        if not call.get("id") or any(call["id"] == earlier["id"] for earlier in calls[:number]):
            call["id"] = uuid4().hex[:9]  # Some servers take only nine letters or digits.
        call["function"]["name"] = call["function"].get("name") or "unnamed"
        call["function"]["arguments"] = _encoded(call["function"].get("arguments"))


def _encoded(arguments: object) -> str:
    """The arguments as JSON text. Anything but an object becomes invalid JSON, to get a repair turn."""
    if not isinstance(arguments, str):  # llama.cpp has sent them unencoded
        arguments = json.dumps(arguments or {})
    return arguments if arguments.lstrip()[:1] in ("{", "") else "not an object"


def _usage(usage: Any) -> dict[str, Any] | None:
    """Whole numbers, or None if a count makes no sense, so that the meter estimates instead."""
    try:
        counts = {name: usage.get(name) for name in ("prompt_tokens", "completion_tokens", "total_tokens")}
        counts["cached_tokens"] = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
        whole = {name: math.ceil(float(count)) for name, count in counts.items() if count is not None}
    except (AttributeError, OverflowError, TypeError, ValueError):
        return None
    if not all(0 <= count < LARGEST_COUNT for count in whole.values()):
        return None
    return whole | {"prompt_tokens_details": {"cached_tokens": whole.get("cached_tokens")}}


def chat_model(endpoint: Endpoint, key: str | None) -> ChatOpenAI:
    return CompatibleChatOpenAI(
        model=endpoint.model,
        base_url=endpoint.base_url,
        # Left empty, the client would fetch the user's key from the environment by itself.
        api_key=SecretStr(key or "no-key"),
        # Chat limits the whole call. This ends the request that it has given up on.
        timeout=openai.Timeout(endpoint.timeout + 1, connect=CONNECT_SECONDS),
        max_retries=0,  # Chat retries, so that every attempt is counted
        use_responses_api=endpoint.base_url == OPENAI_URL,  # Chat changes this if the server asks for it.
        disable_streaming=True,  # streamed, cut-off tool arguments would parse as a valid call
    )
