# /// script
# dependencies = [
#   "openai-agents==0.28.0",
#   "openinference-instrumentation-openai-agents==2.6.0",
#   "opentelemetry-instrumentation-openai-agents==0.62.4",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
import asyncio

from agents import Agent, Runner, SQLiteSession, function_tool, set_default_openai_api, set_trace_processors
from openinference.instrumentation import using_session
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.instrumentation import openai_agents as openllmetry
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

set_trace_processors([])  # The default one uploads traces to OpenAI.
export_spans()
(openllmetry.OpenAIAgentsInstrumentor if "openllmetry" in OPTIONS else OpenAIAgentsInstrumentor)().instrument()

tools = [function_tool(tool) for tool in TOOLS]
helper = Agent(name="helper", instructions=HELPER, model="scripted", tools=tools)
agent = Agent(
    name="support",
    instructions=INSTRUCTIONS,
    model="scripted",
    tools=[*tools, helper.as_tool("helper", "Ask a colleague.")] if "subagent" in OPTIONS else tools,
    handoffs=[helper] if "handoff" in OPTIONS else [],
)


async def main() -> None:
    if "turns" not in OPTIONS:
        await Runner.run(agent, PROMPTS[0])
        return
    set_default_openai_api("chat_completions")
    memory = SQLiteSession(SESSION)
    for prompt in PROMPTS:
        async for _ in Runner.run_streamed(agent, prompt, session=memory).stream_events():
            pass


with using_session(SESSION):
    asyncio.run(main())
