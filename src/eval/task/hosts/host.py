"""Runs a task's Python hooks, oracles and rubric for the length of one trial.

Requests arrive on descriptor 3 and replies leave on it, one JSON value a line, so the modules are free to print.
host.mjs speaks the same protocol, and ../host.ts is the other end.
"""

import ast
import importlib.util
import inspect
import json
import math
import os
import queue
import re
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from types import SimpleNamespace

ORPHAN_GRACE_SECONDS = 5


def load(path, transformer=None):
    name = "milepost_task_" + Path(path).stem
    folder = os.path.dirname(path)
    if folder not in sys.path:
        sys.path.append(folder)
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module  # dataclasses look their module up here
    if transformer is None:
        spec.loader.exec_module(module)
    else:
        tree = ast.fix_missing_locations(transformer.visit(ast.parse(Path(path).read_bytes(), path)))
        module.__dict__[fill_named.__name__] = fill_named
        exec(compile(tree, path, "exec"), module.__dict__)
    return module


def fill_named(template, **fields):
    return re.sub(r"\{(\w+)\}", lambda match: str(fields.get(match[1], match[0])), template)


class LenientFormat(ast.NodeTransformer):
    """Some published rubrics call "…".format() on a text with an example of JSON in it, and so fail to load."""

    def visit_Call(self, node):
        self.generic_visit(node)
        method = node.func
        if isinstance(method, ast.Attribute) and method.attr == "format" and not node.args:
            return ast.Call(ast.Name(fill_named.__name__, ast.Load()), [method.value], node.keywords)
        return node


def to_json(value):
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, dict):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [to_json(item) for item in value]
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return to_json(value.tolist())
    return str(value)


def hook_context(context):
    task = SimpleNamespace(**{**context["task"], "task_dir": Path(context["task"]["task_dir"])})
    keys = ("sandbox", "workspace", "prompt_file", "ground_truth_file")
    paths = {key: Path(context[key]) for key in keys if key in context}
    return {**context, **paths, "task": task}


def field_of(rubric, name):
    """The text that a rubric's module has for a placeholder such as {reference}, if any."""
    for attribute in (name.upper(), f"_{name.upper()}", name, f"_{name}_block"):
        value = getattr(rubric, attribute, None)
        if inspect.isfunction(value) and not inspect.signature(value).parameters:
            value = value()
        if isinstance(value, str):
            return value
    return None


class Trial:
    """One method for each request."""

    def __init__(self):
        self.hooks = None
        self.state = {}
        self.pending_cleanup = None

    def prepare(self, module, context):
        self.hooks, self.state = load(module), {}
        self.pending_cleanup = {"module": module, "context": context, "state": {}}
        return self._run_hook("prepare_runtime", hook_context(context))

    def after_round(self, context, result):
        return self._run_hook("after_round", hook_context(context), self.state, SimpleNamespace(**result))

    def cleanup(self, module, context, state):
        self.pending_cleanup = None
        if self.hooks is None:  # the process that prepared the trial has died
            self.hooks, self.state = load(module), state
        self._run_hook("cleanup_runtime", hook_context(context), self.state)

    def solve(self, module, context):
        load(module).solve_round(hook_context(context))

    def score(self, module, workspace, context):
        return load(module).score_workspace(Path(workspace))

    def rubric(self, module):
        try:
            rubric = load(module)
        except KeyError:
            rubric = load(module, LenientFormat())
        system, template = (getattr(rubric, name, None) for name in ("RUBRIC_SYSTEM", "USER_TEMPLATE"))
        names = set(re.findall(r"\{(\w+)\}", f"{system}{template}")) - {"task_name", "payload"}
        return {"system": system, "template": template, "fields": {name: field_of(rubric, name) for name in names}}

    def _run_hook(self, name, *arguments):
        hook = getattr(self.hooks, name, None)
        returned = hook(*arguments) if callable(hook) else None
        if isinstance(returned, dict):
            self.state.update(returned)
        return {key: value for key, value in self.state.items() if isinstance(value, (str, int, float))}


def answer(trial, request):
    try:
        return {"value": to_json(getattr(trial, request.pop("call"))(**request))}
    except BaseException as error:  # sys.exit() and the interrupt that ends a slow call included
        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}", "missing": isinstance(error, ModuleNotFoundError)}


def end_process_group():
    os.killpg(0, signal.SIGKILL)


def read_requests(requests):
    """The channel closes only if the evaluator has died. Then nothing of this trial may outlive it for long."""
    try:
        for line in open(3, "rb", closefd=False):
            requests.put(json.loads(line))
    finally:
        requests.put(None)
        time.sleep(ORPHAN_GRACE_SECONDS)
        end_process_group()


def main():
    os.set_inheritable(3, False)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    trial, requests = Trial(), queue.Queue()
    threading.Thread(target=read_requests, args=(requests,), daemon=True).start()
    replies = open(3, "wb", closefd=False)
    try:
        for request in iter(requests.get, None):
            replies.write(json.dumps(answer(trial, request)).encode() + b"\n")
            replies.flush()
    finally:
        if trial.pending_cleanup:
            answer(trial, {"call": "cleanup", **trial.pending_cleanup})
        end_process_group()


main()
