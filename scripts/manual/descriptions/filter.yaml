top:
  scenario: Used this scenario at any point
  model: Used this model at any point
  tool: Used this tool at any point
  failed: Had a call to this tool fail
  stop: 'Had a turn end this way: a [stop reason](guards.md#stop-reasons), `cap` for any cap, `running`, `paused` or `unknown`'
  source: Came from this trace format, or `turnscope` for runs made here
  service: Came from this service or coding agent
  price: "Has a `real` price, the scripted model's `example` price, or `none`: an unknown cost"
  mark: Is [marked](#marks) `good` or `bad`
  label: 'Has the [label](#labels) `KEY=VALUE`, has `KEY` at all, or with `KEY=` lacks it. Several go one to a line'
  q: Matches [the search](#search)
  owner: On a team server, the id of the person who made it
  experiments: '`include` adds the runs that experiments made, and `only` keeps just those'
  from: Started on or after this day or time. A day is in UTC
  to: Started on or before this day, or before this time
  since: Started or made a model call on or after this day or time. Spend counts only the calls made since
  until: The same, up to this day or time. The page's date fields set these two, by your own clock
