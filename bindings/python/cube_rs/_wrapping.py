"""Runs a function inside a context, but only while the function works."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def _resumed_in(context: AbstractContextManager[Any], steps: Any) -> Generator[Any, Any, Any]:
    """Drives a generator or coroutine, and leaves the context whenever that is suspended."""
    resume, argument = steps.send, None
    while True:
        try:
            with context:
                yielded = resume(argument)
        except StopIteration as stop:
            return stop.value
        try:
            resume, argument = steps.send, (yield yielded)
        except GeneratorExit:
            with context:
                steps.close()
            raise
        except BaseException as error:  # noqa: BLE001 - it is thrown into the generator
            resume, argument = steps.throw, error


@types.coroutine
def _awaited_in(context: AbstractContextManager[Any], steps: Any) -> Generator[Any, Any, Any]:
    return (yield from _resumed_in(context, steps))


def wrap(context: AbstractContextManager[Any], function: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        with context:
            return function(*args, **kwargs)

    def generate(*args: Any, **kwargs: Any) -> Any:
        return (yield from _resumed_in(context, function(*args, **kwargs)))

    async def wait(*args: Any, **kwargs: Any) -> Any:
        return await _awaited_in(context, function(*args, **kwargs))

    if inspect.isasyncgenfunction(function):
        raise TypeError("an asynchronous generator cannot be timed; time the functions it calls")
    wrapper: Callable[..., Any] = call
    if inspect.iscoroutinefunction(function):
        wrapper = wait
    elif inspect.isgeneratorfunction(function):
        wrapper = generate
    return cast(Function, functools.wraps(function)(wrapper))
