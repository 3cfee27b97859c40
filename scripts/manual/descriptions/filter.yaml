top:
  scenario: Used this scenario at any point
  model: Used this model at any point
  tool: Used this tool at any point
  failed: Had a call to this tool fail
  stop: 'Had a turn end this way: a [stop reason](guards.md#stop-reasons), `cap` for any cap, `running`, `paused` or `unknown`'
  source: Came from this trace format, or `turnscope` for runs made here
  service: Came from this OpenTelemetry service
  price: "Has a `real` price, the scripted model's `example` price, or `none`: an unknown cost"
  mark: '`good` or `bad`'
  label: '`KEY=VALUE`'
  q: Matches [the search](#search)
  experiments: '`include` adds the runs that experiments made, and `only` keeps just those'
  from: Started on or after this day or time. A day is in UTC; the page's fields use your own clock
  to: Started on or before this day, or before this time
