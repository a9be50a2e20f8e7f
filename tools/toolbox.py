"""Which tools a conversation is offered, and what a call names."""

from collections.abc import Collection, Sequence
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

from ..errors import InputError
from ..models.replies import explain
from ..state import Call, Todo, Work
from .documents import DOCUMENT_TOOLS, DocumentTool, Grep, List
from .todos import WRITE_TODOS_SCHEMA, WriteTodos
from .tool import schema_of
from .user_tools import is_action

Tool = type[DocumentTool] | type[WriteTodos] | BaseTool


class Toolbox:
    def __init__(self, user_tools: Sequence[BaseTool] = (), allowed: Collection[str] = ()) -> None:
        self.user_tools = {tool.name: tool for tool in user_tools}
        self.allowed = frozenset(allowed)  # actions that need no approval
        names = ["write_todos", *(tool.name for tool in user_tools)]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"Two tools are named {twice[0]!r}; rename one.")
        if unknown := sorted(self.allowed - self.user_tools.keys()):
            raise InputError(f"Cannot allow {unknown[0]!r}: there is no such tool.")
        # If a user's tool has the name of a built-in one, the built-in one is renamed.
        self._documents = {
            f"{name}_documents" if name in self.user_tools else name: tool
            for name, tool in DOCUMENT_TOOLS.items()
        }
        self._schemas = {
            **{name: schema_of(tool, name) for name, tool in self._documents.items()},
            **{name: convert_to_openai_tool(tool) for name, tool in self.user_tools.items()},
            "write_todos": WRITE_TODOS_SCHEMA,
        }

    def offered(self, work: Work) -> dict[str, Tool]:
        """The tools for this work. Revision gets only read-only ones, and cannot change the plan."""
        executing = work.task == "execute"
        return {
            **(self._documents if work.brief.docs else {}),
            **{name: tool for name, tool in self.user_tools.items() if executing or not is_action(tool)},
            **({"write_todos": WriteTodos} if executing and work.brief.options.plan else {}),
        }

    def schemas(self, work: Work) -> list[dict[str, Any]]:
        """Schemas are paid for in every call, so a tool that it would hardly use goes undescribed."""
        may_replan = bool(self.user_tools) or not work.whole_plan
        rare = [List, *[WriteTodos] * (not may_replan), *[Grep] * (not work.made)]
        described = {name for name, tool in self.offered(work).items() if tool not in rare}
        return [schema for name, schema in self._schemas.items() if name in described]

    def problem_with(self, call: Call, work: Work) -> str | None:
        """Why a call cannot be made. It is asked before anyone is troubled to approve it."""
        offered = self.offered(work)
        if call.name not in offered:
            return f"there is no tool {call.name!r}; use {', '.join(offered)}, or write your answer"
        tool = offered[call.name]
        arguments = tool.tool_call_schema if isinstance(tool, BaseTool) else tool
        try:
            if isinstance(arguments, dict):
                missing = [name for name in arguments.get("required", []) if name not in call.args]
                return f"{call.name} needs {', '.join(missing)}" if missing else None
            if issubclass(arguments, BaseModel):
                arguments.model_validate(call.args)
        except ValidationError as error:
            return f"bad arguments for {call.name}: {explain(error)}"
        return None

    def is_for_user_tools(self, todo: Todo) -> bool:
        """The planner leaves the queries empty for a todo that is meant for the user's tools."""
        return bool(self.user_tools) and todo.get("queries") == []

    def is_action(self, name: str) -> bool:
        return name in self.user_tools and is_action(self.user_tools[name])

    def summary(self) -> str:
        """One line a tool, for the planner."""
        return "\n".join(
            f"{name}{' (action)' if is_action(tool) else ''}: {' '.join(tool.description.split())[:120]}"
            for name, tool in self.user_tools.items()
        )
