# /// script
# dependencies = [
#   "langchain==1.7.1",
#   "langgraph==1.3.6",
#   "langchain-openai==1.8.11",
#   "openinference-instrumentation-langchain==0.1.90",
#   "opentelemetry-instrumentation-langchain==0.62.4",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.instrumentation.langchain import LangchainInstrumentor
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
(LangchainInstrumentor if "openllmetry" in OPTIONS else LangChainInstrumentor)().instrument()

model = ChatOpenAI(model="scripted", streaming="turns" in OPTIONS)
colleague = create_agent(model, TOOLS, system_prompt=HELPER, name="helper")


def helper(task: str) -> str:
    """Ask a colleague."""
    return colleague.invoke({"messages": [{"role": "user", "content": task}]})["messages"][-1].content


agent = create_agent(
    model,
    [*TOOLS, helper] if "subagent" in OPTIONS else TOOLS,
    system_prompt=INSTRUCTIONS,
    name="support",
    middleware=[ToolRetryMiddleware(max_retries=0)] if "turns" in OPTIONS else [],
    checkpointer=InMemorySaver(),
)
for prompt in PROMPTS:
    agent.invoke({"messages": [("user", prompt)]}, {"configurable": {"thread_id": SESSION}})
