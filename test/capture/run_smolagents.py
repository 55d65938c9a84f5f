# /// script
# dependencies = [
#   "smolagents[openai]==1.26.0",
#   "openinference-instrumentation-smolagents==0.1.43",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
from openinference.instrumentation import using_session
from openinference.instrumentation.smolagents import SmolagentsInstrumentor
from smolagents import CodeAgent, OpenAIModel, ToolCallingAgent, tool
from story import HELPER, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
SmolagentsInstrumentor().instrument()

Agent = CodeAgent if "code" in OPTIONS else ToolCallingAgent
shared = {"tools": [tool(each) for each in TOOLS], "model": OpenAIModel("scripted"), "verbosity_level": -1}
helpers = [Agent(name="helper", description=HELPER, **shared)] if "subagent" in OPTIONS else []
agent = Agent(name="support", managed_agents=helpers, **shared)
with using_session(SESSION):
    for prompt in PROMPTS:
        agent.run(prompt, reset=False)
