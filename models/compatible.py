"""ChatOpenAI, adjusted so that one configuration suits OpenAI and the servers that imitate it."""

import json
from typing import Any

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ..settings import OPENAI_URL, Endpoint

# DeepSeek refuses a tool result unless the reasoning that led to the call comes back with it.
REASONING = "reasoning_content"
CONNECT_SECONDS = 10.0


class CompatibleChatOpenAI(ChatOpenAI):
    def _create_chat_result(self, response: Any, generation_info: dict | None = None) -> ChatResult:
        body = response.model_dump(warnings=False) if hasattr(response, "model_dump") else response
        if not isinstance(body, dict) or not body.get("choices"):
            raise ValueError(body.get("error") or "no choices" if isinstance(body, dict) else "not JSON")
        for number, call in enumerate(body["choices"][0]["message"].get("tool_calls") or []):
            call["id"] = call.get("id") or f"call_{number}"
            call["function"]["name"] = call["function"].get("name") or "unnamed"
            call["function"]["arguments"] = _encoded(call["function"].get("arguments"))
        result = super()._create_chat_result(body, generation_info)
        if (reasoning := body["choices"][0]["message"].get(REASONING)) is not None:
            result.generations[0].message.additional_kwargs[REASONING] = reasoning
        return result

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        for sent, message in zip(payload["messages"], self._convert_input(input_).to_messages(), strict=True):
            if REASONING in message.additional_kwargs:
                sent[REASONING] = message.additional_kwargs[REASONING]
        if "max_completion_tokens" in payload and self.openai_api_base != OPENAI_URL:
            payload["max_tokens"] = payload.pop("max_completion_tokens")  # Ollama knows only the older name
        return payload


def _encoded(arguments: object) -> str:
    """A JSON object as text, or else text that is no JSON, which earns the model a repair turn."""
    if not isinstance(arguments, str):  # llama.cpp has sent them unencoded
        arguments = json.dumps(arguments or {})
    return arguments if arguments.lstrip()[:1] in ("{", "") else "not an object"


def chat_model(endpoint: Endpoint, key: str | None) -> ChatOpenAI:
    return CompatibleChatOpenAI(
        model=endpoint.model,
        base_url=endpoint.base_url,
        # Left empty, the client would fetch the user's key from the environment by itself.
        api_key=SecretStr(key or "no-key"),
        # Chat limits the whole call. This ends the request that it has given up on.
        timeout=openai.Timeout(endpoint.timeout + 1, connect=CONNECT_SECONDS),
        max_retries=0,  # Chat retries, so that every attempt is counted
        use_responses_api=False,
        disable_streaming=True,  # streamed, cut-off tool arguments would parse as a valid call
    )
