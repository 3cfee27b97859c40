name: Weather desk
description: A made-up desk that uses most keys.
system: Answer from the tools, briefly.
samples: [What is the weather in Oslo?]
cheaper: { model: 'openai:gpt-5-mini', afterShare: 0.8 }
people: [{ id: ann, name: Ann Sample, tenant: north, role: auditor }]
user: ann
surface: voice
policy:
  - { when: { segment: minor }, deny: [send_payment] }
  - { when: { tenant: north }, mandatoryApproval: [send_payment] }
builtins: [calculate, send_payment]
tools:
  - name: get_weather
    description: Returns today's weather for one city.
    parameters: { type: object, properties: { city: { type: string } }, required: [city] }
    answer: { kind: canned, result: { celsius: 4, sky: sleet } }
  - name: forecast
    parameters: { type: object, properties: { city: { type: string } } }
    answer: { kind: http, url: 'https://api.example.com/forecast/{city}?key=${WEATHER_KEY}' }
  - { name: clerk, answer: { kind: agent, system: Add up., tools: [calculate] } }
servers:
  git: { command: uvx, args: [mcp-server-git], cwd: ~/project, env: { LOG_LEVEL: debug } }
  tracker:
    url: https://mcp.example.com/mcp
    headers: { Authorization: 'Bearer ${TRACKER_TOKEN}' }
    oauth: { clientId: desk, clientSecret: '${CLIENT_SECRET}', grant: client-credentials }
overrides:
  '*': { timeoutSeconds: 10 }
  git/git_log: { name: history, parameterDescriptions: { max_count: How many commits to list }, agentsOnly: true }
  get_weather: { observations: 'pick:{celsius: celsius}' }
identityArgs: [user]
lint: { off: [no-example] }
faults: [{ tool: forecast, kind: flaky, rate: 0.3 }]
caps: { iterations: 4, costUsd: 0.05, seconds: none }
observations: head:2000
script:
  - message: weather in (?<city>\w+)
    rules:
      - when: { calls: { get_weather: 0 } }
        call: [{ tool: get_weather, args: { city: '{{city}}' } }]
      - when: { saw: { get_weather: '"celsius":(?<c>-?\d+)' } }
        say: It is {{c}} °C, or {{= c * 9 / 5 + 32}} °F.
