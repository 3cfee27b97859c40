name: Weather desk
system: Answer from the tools, briefly.
samples: [What is the weather in Oslo?]
tools:
  - name: get_weather
    description: Returns today's weather for one city.
    parameters: { type: object, properties: { city: { type: string } }, required: [city] }
    answer: { kind: canned, result: { celsius: 4, sky: sleet } }
script:
  - asks: ['<what> weather in {city:name}']
    rules:
      - when: { calls: { get_weather: 0 } }
        call: [{ tool: get_weather, args: { city: '{{city}}' } }]
      - when: { saw: { get_weather: '"celsius":(?<c>-?\d+)' } }
        say: It is {{c}} °C.
      - say: I could not get the weather.
