# /// script
# dependencies = ["opentelemetry-proto==1.46.1"]
# ///
"""Runs Python agent frameworks against a scripted model on loopback, and saves what they export as OTLP/JSON.

    uv run test/capture/capture.py FOLDER [NAME...]

A name is a framework, its options and the outcome, as in `langgraph-openllmetry-turns.attack`. With no names, the
captures in the folder are made again.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from model import Json, answer, script

SIGNALS = {"/v1/traces": ExportTraceServiceRequest, "/v1/logs": ExportLogsServiceRequest}
# No vendor's telemetry, trace upload, version check or price list.
SWITCHES = {
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_TRACKING": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "ANONYMIZED_TELEMETRY": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    "TRACELOOP_TELEMETRY": "false",
}


def scrub(value: object, key: str, prompts: set[str]) -> object:
    """Writes ids in hex as OTLP/JSON does, and takes out stack traces and all but the opening of a long prompt."""
    if isinstance(value, dict):
        return {name: scrub(item, name, prompts) for name, item in value.items()}
    if isinstance(value, list):
        kept = [item for item in value if item.get("key") not in ("exception.stacktrace", "code.file.path")]
        return [scrub(item, key, prompts) for item in kept]
    if key in ("traceId", "spanId", "parentSpanId"):
        return base64.b64decode(str(value)).hex()
    if key == "message":
        return str(value).partition("Traceback (most recent call last)")[0]
    if isinstance(value, str):
        for prompt in prompts:
            for _ in range(3):
                value = value.replace(prompt, prompt[: prompt.index(".") + 1])
                prompt = json.dumps(prompt, ensure_ascii=False)[1:-1]
    return value


def capture(name: str) -> list[object]:
    options = set(re.split("[-.]", name))
    steps = script(options)
    exports: list[Json] = []
    prompts: set[str] = set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            kind, text = "application/x-protobuf", ""
            if self.path in SIGNALS:
                exports.append(MessageToDict(SIGNALS[self.path].FromString(body), use_integers_for_enums=True))
            elif self.path != "/v1/metrics":
                request = json.loads(body)
                for message in request.get("messages", []):
                    content = message.get("content") or ""
                    words = content if isinstance(content, str) else content[0].get("text", "")
                    if message["role"] == "system" and len(words) > 1000:
                        prompts.add(words)
                kind, text = answer(self.path, request, steps.pop(0), options)
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_: object) -> None:
            pass

    agents = Path(__file__).resolve().parent.glob("run_*.py")
    agent = next(path for path in agents if name.replace("-", "_").startswith(path.stem.removeprefix("run_")))
    subprocess.run(["uv", "sync", "--quiet", "--script", agent], check=True)
    python = subprocess.check_output(["uv", "python", "find", "--script", agent], text=True).strip()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        environment = SWITCHES | {
            "CAPTURE": name,
            "HOME": home,
            "OPENAI_API_KEY": "none",
            "OPENAI_API_BASE": f"{address}/v1",
            "OPENAI_BASE_URL": f"{address}/v1",
            "OTEL_EXPORTER_OTLP_ENDPOINT": address,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
            "OTEL_SERVICE_NAME": "support-agent",
        }
        subprocess.run([python, agent], env=environment, cwd=home, stdin=subprocess.DEVNULL, check=True, timeout=300)
        server.shutdown()
    if steps:
        raise RuntimeError(f"{name} stopped {len(steps)} steps early")
    # CrewAI repeats its prompt in results, and is read by comparing the two.
    whole = "WHOLE_PROMPTS" in os.environ or "crewai" in options
    return [scrub(export, "", set() if whole else prompts) for export in exports]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name in sys.argv[2:] or sorted(path.stem for path in folder.glob("*.jsonl")):
        lines = [json.dumps(export, separators=(",", ":")) + "\n" for export in capture(name)]
        (folder / f"{name}.jsonl").write_text("".join(lines))
