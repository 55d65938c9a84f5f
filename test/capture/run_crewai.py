# /// script
# dependencies = [
#   "crewai==1.15.44",
#   "openinference-instrumentation-crewai==1.1.21",
#   "openinference-instrumentation-openai==0.1.81",
#   "opentelemetry-instrumentation-crewai==0.62.4",
#   "opentelemetry-instrumentation-openai==0.62.4",
#   "opentelemetry-sdk==1.46.1",
#   "opentelemetry-exporter-otlp-proto-http==1.46.1",
# ]
# ///
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool
from openinference.instrumentation import using_session
from openinference.instrumentation.crewai import CrewAIInstrumentor
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.instrumentation import crewai as openllmetry_crewai
from opentelemetry.instrumentation import openai as openllmetry_openai
from story import HELPER, INSTRUCTIONS, OPTIONS, PROMPTS, SESSION, TOOLS, export_spans

export_spans()
if "openllmetry" in OPTIONS:
    openllmetry_crewai.CrewAIInstrumentor().instrument()
    openllmetry_openai.OpenAIInstrumentor().instrument()
elif "events" in OPTIONS:
    CrewAIInstrumentor().instrument(use_event_listener=True)
else:
    CrewAIInstrumentor().instrument()
    if "alone" not in OPTIONS:
        OpenAIInstrumentor().instrument()

model = LLM("scripted", provider="openai")
if "react" in OPTIONS:
    type(model).supports_function_calling = lambda _: False
tools = [tool(each.__name__.replace("_", " ").title())(each) for each in TOOLS]
shared = {"goal": "Help customers", "llm": model, "tools": tools}
agent = Agent(role="support", backstory=INSTRUCTIONS, allow_delegation="subagent" in OPTIONS, **shared)
helper = Agent(role="helper", backstory=HELPER, **shared)
# A crew has no turns: its tasks run one after the other, and each is given the answers before it.
tasks = [
    Task(description=prompt, expected_output="One sentence.", agent=helper if index else agent)
    for index, prompt in enumerate(PROMPTS)
]
with using_session(SESSION):
    Crew(agents=[agent, helper], tasks=tasks, tracing=False).kickoff()
