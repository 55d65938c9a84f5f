# /// script
# dependencies = [
#   "llama-index-core==0.14.26",
#   "llama-index-llms-openai-like==0.8.1",
#   "openinference-instrumentation-llama-index==4.6.1",
#   "opentelemetry-instrumentation-llamaindex==0.62.4",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
import asyncio

from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent, ReActAgent
from llama_index.core.workflow import Context
from llama_index.llms.openai_like import OpenAILike
from openinference.instrumentation import using_session
from openinference.instrumentation.llama_index import LlamaIndexInstrumentor
from opentelemetry.instrumentation import llamaindex as openllmetry
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
(openllmetry.LlamaIndexInstrumentor if "openllmetry" in OPTIONS else LlamaIndexInstrumentor)().instrument()

Agent = ReActAgent if "react" in OPTIONS else FunctionAgent
model = OpenAILike(model="scripted", is_chat_model=True, is_function_calling_model=True, context_window=100_000)
colleague = Agent(name="helper", description="A colleague.", system_prompt=HELPER, llm=model, tools=TOOLS)


async def helper(task: str) -> str:
    """Ask a colleague."""
    return str(await colleague.run(task))


async def main() -> None:
    tools = [*TOOLS, helper] if "subagent" in OPTIONS else TOOLS
    agent = Agent(name="support", description="Support.", system_prompt=INSTRUCTIONS, llm=model, tools=tools)
    workflow = AgentWorkflow([agent, colleague], root_agent="support") if "handoff" in OPTIONS else agent
    context = Context(workflow)
    for prompt in PROMPTS:
        await workflow.run(prompt, ctx=context)


with using_session(SESSION):
    asyncio.run(main())
