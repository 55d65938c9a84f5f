# /// script
# dependencies = [
#   "google-adk==2.17.1",
#   "litellm==1.114.2",
#   "openinference-instrumentation-google-adk==1.1.2",
#   "opentelemetry-sdk==1.45.2",
#   "opentelemetry-exporter-otlp-proto-http==1.45.2",
# ]
# ///
import asyncio
import os

from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool
from google.genai.types import Content, Part
from openinference.instrumentation.google_adk import GoogleADKInstrumentor
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
if "openinference" in OPTIONS:
    GoogleADKInstrumentor().instrument()
elif "legacy" in OPTIONS:
    os.environ["ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN"] = "1"
elif "nocontent" not in OPTIONS:
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "SPAN_ONLY"

model = LiteLlm("openai/scripted")
helper = Agent(name="helper", description="A colleague.", model=model, instruction=HELPER, tools=TOOLS)
agent = Agent(
    name="support",
    model=model,
    instruction=INSTRUCTIONS,
    tools=[*TOOLS, AgentTool(helper)] if "subagent" in OPTIONS else TOOLS,
    sub_agents=[helper] if "handoff" in OPTIONS else [],
    on_tool_error_callback=lambda error, **_: {"error": str(error)},
)


async def main() -> None:
    runner = InMemoryRunner(agent, app_name="support")
    await runner.session_service.create_session(app_name="support", user_id="user", session_id=SESSION)
    config = RunConfig(streaming_mode=StreamingMode.SSE if "turns" in OPTIONS else StreamingMode.NONE)
    for prompt in PROMPTS:
        message = Content(role="user", parts=[Part(text=prompt)])
        async for _ in runner.run_async(user_id="user", session_id=SESSION, new_message=message, run_config=config):
            pass


asyncio.run(main())
