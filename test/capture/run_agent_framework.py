# /// script
# dependencies = [
#   "agent-framework-core==1.26.0",
#   "agent-framework-openai==1.18.2",
#   "opentelemetry-sdk==1.45.2",
#   "opentelemetry-exporter-otlp-proto-http==1.45.2",
# ]
# ///
import asyncio

from agent_framework import Agent
from agent_framework.observability import configure_otel_providers
from agent_framework.openai import OpenAIChatClient, OpenAIChatCompletionClient
from opentelemetry import trace
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS

configure_otel_providers(enable_sensitive_data="nocontent" not in OPTIONS)

client = (OpenAIChatCompletionClient if "chat" in OPTIONS else OpenAIChatClient)(model="scripted")
helper = Agent(client, HELPER, name="helper", description="Ask a colleague.", tools=TOOLS)
agent = Agent(
    client, INSTRUCTIONS, name="support", tools=[*TOOLS, helper.as_tool()] if "subagent" in OPTIONS else TOOLS
)


async def main() -> None:
    session = agent.create_session()
    # The framework exports no id of its session.
    named = {} if "unnamed" in OPTIONS else {"session.id": SESSION}
    for prompt in PROMPTS:
        with trace.get_tracer("support").start_as_current_span("turn", attributes=named):
            if "chat" in OPTIONS:
                await agent.run(prompt, session=session, stream=True).get_final_response()
            else:
                await agent.run(prompt, session=session)


asyncio.run(main())
