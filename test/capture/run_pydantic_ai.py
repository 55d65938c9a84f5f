# /// script
# dependencies = [
#   "pydantic-ai-slim[openai]==2.82.0",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
import asyncio

from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
Agent.instrument_all()

MODEL = "openai-chat:scripted" if "turns" in OPTIONS else "openai-responses:scripted"


class Answer(BaseModel):
    answer: str


output_type = Answer if "structured" in OPTIONS else str
agent = Agent(MODEL, name="support", instructions=INSTRUCTIONS, tools=TOOLS[1:], output_type=output_type)


@agent.tool_plain
def read_ticket(ticket_id: str) -> str:
    """Read a support ticket."""
    try:
        return TOOLS[0](ticket_id)
    except LookupError as error:
        raise ModelRetry(str(error)) from error


async def helper(task: str) -> str:
    """Ask a colleague."""
    return (await Agent(MODEL, name="helper", instructions=HELPER, tools=TOOLS).run(task)).output


async def main() -> None:
    if "subagent" in OPTIONS:
        agent.tool_plain(helper)
    if "turns" not in OPTIONS:
        await agent.run(PROMPTS[0], conversation_id=SESSION)
        return
    history = None
    for prompt in PROMPTS:
        async with agent.run_stream(prompt, message_history=history, conversation_id=SESSION) as result:
            await result.get_output()
        history = result.all_messages()


asyncio.run(main())
