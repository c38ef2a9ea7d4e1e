"""Whatever an editor sends, and whatever it can do, it gets an answer that it can use."""

import json
import subprocess

import pytest

from tests.support.repos import SCIP_FRESH, Repo

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED = -32002


class Wire:
    """Speaks to the server in plain JSON, which no library checks first."""

    def __init__(self, process):
        self.process = process
        self.others = []

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def read(self, is_wanted):
        while True:
            headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(headers.split()[1])))
            if is_wanted(message):
                return message
            self.others.append(message)

    def reply(self):
        reply = self.read(lambda message: "method" not in message)
        return reply["error"]["code"] if "error" in reply else reply["result"]

    def ask(self, method, **params):
        self.send(id=1, method=method, **params)
        return self.reply()

    def start(self, folder, **more):
        params = {"processId": None, "rootUri": folder.as_uri(), "capabilities": {}} | more
        result = self.ask("initialize", params=params)
        self.send(method="initialized")
        return result


@pytest.fixture
def wire():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*SCIP_FRESH, "server"], **pipes) as process:
        yield Wire(process)
        process.kill()


def test_every_request_gets_a_reply(wire, tmp_path):
    assert wire.ask("scipFresh/check") == NOT_INITIALIZED
    assert wire.ask("initialize", params={"rootUri": 5, "workspaceFolders": 5}) == INVALID_PARAMS
    wire.start(tmp_path)
    assert wire.ask("initialize", params={}) == INVALID_REQUEST
    for params in ({}, {"params": None}, {"params": []}, {"params": {"odd key": 1}}):
        assert wire.ask("scipFresh/check", **params)["workspace"] == tmp_path.as_uri()
    for method in ("workspace/executeCommand", "textDocument/codeAction"):
        for params in ({}, {"params": None}, {"params": 5}, {"params": {"range": "x"}}):
            assert wire.ask(method, **params) == INVALID_PARAMS
    command = {"command": "scipFresh.reindex", "arguments": [5]}
    assert wire.ask("workspace/executeCommand", params=command) == INVALID_PARAMS
    assert wire.ask("textDocument/hover") == wire.ask("no/such") == NO_METHOD
    assert wire.ask(None) == INVALID_REQUEST
    for body, code in ((b"{", PARSE_ERROR), (b'"\xff"', PARSE_ERROR), (b"[]", INVALID_REQUEST)):
        wire.write(body)
        assert wire.reply() == code
    assert wire.ask("shutdown", params={}) is None
    assert wire.ask("scipFresh/check") == INVALID_REQUEST
    wire.send(method="exit", params={})
    assert wire.process.wait(30) == 0


def test_unknown_values_in_initialize_are_ignored(wire, tmp_path):
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {"symbol": {"symbolKind": {"valueSet": [999]}}, "workspaceEdit": []},
        "textDocument": {"hover": {"contentFormat": ["html"]}, "codeAction": None},
    }
    result = wire.start(tmp_path, capabilities=capabilities, trace="compact")
    assert result["capabilities"]["positionEncoding"] == "utf-8"


def test_an_editor_that_claims_nothing_is_sent_nothing_optional(wire, tmp_path):
    shop = Repo.sample(tmp_path / "shop", "python", index=True)
    shop.run("stamp", code=0)
    shop.prepend("shop/cart.py", "\n")
    wire.start(shop.path)
    main = shop / "shop/main.py"
    document = {"uri": main.as_uri(), "languageId": "?", "version": 0, "text": main.read_text()}
    wire.send(method="textDocument/didOpen", params={"textDocument": document})
    hint = wire.read(lambda m: m.get("params", {}).get("diagnostics"))["params"]["diagnostics"][0]
    assert "relatedInformation" not in hint
    context = {"diagnostics": [hint | {"tags": [99]}], "triggerKind": 99}
    params = {"textDocument": document, "range": hint["range"], "context": context}
    [action] = wire.ask("textDocument/codeAction", params=params)
    assert action["command"] == "scipFresh.reindex"
    assert [message for message in wire.others if "id" in message] == []


def test_settings_are_pulled_at_the_start_and_after_a_change(wire, rig):
    def answer(section):
        question = wire.read(lambda message: message.get("method") == "workspace/configuration")
        assert question["params"]["items"] == [{"section": "scipFresh"}]
        wire.send(id=question["id"], result=[section])

    def await_severity(wanted):
        marks = lambda message: message.get("params", {}).get("diagnostics", [])  # noqa: E731
        wire.read(lambda message: [mark["severity"] for mark in marks(message)] == [wanted])

    rig.write("a.py", "a=2\n")
    options = {"diagnostics": {"severity": "hint"}}
    abilities = {"workspace": {"configuration": True}}
    wire.start(rig.path, capabilities=abilities, initializationOptions=options)
    answer({"diagnostics": {"severity": "error"}})
    document = {"uri": (rig / "a.py").as_uri(), "languageId": "", "version": 0, "text": "a=2\n"}
    wire.send(method="textDocument/didOpen", params={"textDocument": document})
    await_severity(1)
    wire.send(method="workspace/didChangeConfiguration", params={"settings": None})
    answer({"autoReindexDelay": 5})
    await_severity(4)
