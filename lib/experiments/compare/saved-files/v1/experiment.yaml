name: Weather, whole and paged
scenario: scenario.yaml
model: anthropic:claude-haiku-4-5
repeats: 8
variants:
  - full
  - { name: paged, policy: get_weather=window:500 }
  - tools: [get_weather]
  - { retries: 2, faults: [{ tool: get_weather, kind: fail-first, calls: 1 }] }
expect: { called: get_weather }
tasks:
  - message: What is the weather in Oslo?
    expect: { number: [4, 39.2] }
