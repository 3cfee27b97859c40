"""One small agent on each Python client: python agent.py CLIENT API [stream]. Its only tool is get_weather."""

import asyncio
import json
import sys

SYSTEM = "You report the weather."
PROMPT = "What is the weather in Oslo?"
ABOUT = "Gives a city's weather."
PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
MODELS = {"chat": "gpt-4o", "responses": "gpt-5", "chained": "gpt-5", "anthropic": "claude-haiku-4-5", "gemini": "gemini-2.5-flash"}


def get_weather(city: str) -> str:
    """Gives a city's weather."""
    return f"Snow in {city}."


def sdk_chat(model, stream):
    from openai import OpenAI

    completions = OpenAI().chat.completions
    tools = [{"type": "function", "function": {"name": "get_weather", "description": ABOUT, "parameters": PARAMETERS}}]
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": PROMPT}]
    while True:
        request = {"model": model, "messages": messages, "tools": tools}
        if stream:
            with completions.stream(**request, stream_options={"include_usage": True}) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = completions.create(**request).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            result = get_weather(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def sdk_responses(model, stream, chained=False):
    from openai import OpenAI

    responses = OpenAI().responses
    tools = [{"type": "function", "name": "get_weather", "description": ABOUT, "parameters": PARAMETERS}]
    request = {"model": model, "instructions": SYSTEM, "tools": tools, "input": [{"role": "user", "content": PROMPT}]}
    while True:
        if stream:
            with responses.stream(**request) as events:
                reply = events.get_final_response()
        else:
            reply = responses.create(**request)
        results = [
            {"type": "function_call_output", "call_id": item.call_id, "output": get_weather(**json.loads(item.arguments))}
            for item in reply.output
            if item.type == "function_call"
        ]
        if not results:
            return reply.output_text
        if chained:
            request.update(previous_response_id=reply.id, input=results)
        else:
            request["input"] += [item.model_dump(exclude_none=True) for item in reply.output] + results


def sdk_anthropic(model, stream):
    from anthropic import Anthropic

    client = Anthropic()
    tools = [{"name": "get_weather", "description": ABOUT, "input_schema": PARAMETERS}]
    messages = [{"role": "user", "content": PROMPT}]
    while True:
        request = {"model": model, "max_tokens": 1024, "system": SYSTEM, "tools": tools, "messages": messages}
        if stream:
            with client.messages.stream(**request) as events:
                reply = events.get_final_message()
        else:
            reply = client.messages.create(**request)
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": get_weather(**block.input)}
            for block in reply.content
            if block.type == "tool_use"
        ]
        if not results:
            return reply.content[-1].text
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


def sdk_gemini(model, stream):
    from google import genai

    client = genai.Client()
    chat = client.chats.create(model=model, config={"system_instruction": SYSTEM, "tools": [get_weather]})
    if stream:
        return "".join(chunk.text or "" for chunk in chat.send_message_stream(PROMPT))
    return chat.send_message(PROMPT).text


def sdk(api, stream):
    if api == "chained":
        return sdk_responses(MODELS[api], stream, chained=True)
    return globals()[f"sdk_{api}"](MODELS[api], stream)


def langchain(api, stream):
    from langchain.agents import create_agent
    from langchain.chat_models import init_chat_model

    provider, options = {
        "chat": ("openai", {"stream_usage": True}),
        "responses": ("openai", {"use_responses_api": True}),
        "anthropic": ("anthropic", {}),
        "gemini": ("google_genai", {}),
    }[api]
    model = init_chat_model(MODELS[api], model_provider=provider, streaming=stream, **options)
    agent = create_agent(model, [get_weather], system_prompt=SYSTEM)
    return agent.invoke({"messages": [{"role": "user", "content": PROMPT}]})["messages"][-1].text


def pydantic_ai(api, stream):
    from pydantic_ai import Agent

    async def read_all(_, events):
        async for _ in events:
            pass

    provider = {"chat": "openai-chat", "responses": "openai-responses", "anthropic": "anthropic", "gemini": "google"}[api]
    agent = Agent(f"{provider}:{MODELS[api]}", instructions=SYSTEM, tools=[get_weather])
    return agent.run_sync(PROMPT, event_stream_handler=read_all if stream else None).output


def openai_agents(api, stream):
    from agents import Agent, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(True)
    agent = Agent(name="Weather", model="gpt-5", instructions=SYSTEM, tools=[function_tool(get_weather)])
    prompt = PROMPT
    if api == "sub-agent":
        agent = Agent(name="Lead", model="gpt-5", instructions="You delegate.", tools=[agent.as_tool("ask_helper", "Asks a helper.")])
        prompt = "Have a helper find the weather."

    async def run():
        if not stream:
            return await Runner.run(agent, prompt, auto_previous_response_id=api == "chained")
        result = Runner.run_streamed(agent, prompt)
        async for _ in result.stream_events():
            pass
        return result

    return asyncio.run(run()).final_output


client, api, *rest = sys.argv[1:]
print(globals()[client.replace("-", "_")](api, rest == ["stream"]))
