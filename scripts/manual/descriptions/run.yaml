every events:
  type: One of the types below
  seq: The event's place in its run, from 0 with no gap
  at: Milliseconds since 1970, or `null` where a trace kept no time
  thread: The call whose sub-agent the event belongs to. Absent on the main thread
  removed: The kind of each secret that was removed from the event
  clipped: Long text was shortened. Only in the HTTP API's event stream
  unrecorded: A trace shows that this happened, but not what was said
  edited: A person changed this reply or observation when forking
  leftOut: '[What the export removed](security.md#what-an-export-holds): `answer`, `private`, `masked`, `data` or `images`'
events:
  run-started: The scenario, catalog, model and prices
  setup-changed: A change to those. It also opens a sub-agent's thread
  run-forked: The events before this one were copied from the run `from`
  turn-started: The user's message
  input-checked: The checks on that message
  context-packed: The retrieved memories
  context-added: A context item that no step made, such as a summary
  context-edited: Context items that were masked or dropped
  model-started: A request to the model
  model-replied: Its reply, usage and cost
  model-failed: Its error, with any usage
  calls-found: Tool calls from a trace that lacks the model call behind them
  call-guarded: A call's checks, and the arguments to execute if they differ from those requested
  call-decided: A person's yes or no
  call-started: The tool is about to run
  call-asked: The tool's MCP server [asked](tools.md#requests-during-a-call) for a form, a link to be opened, or sampling
  call-answered: The answer to that request, and who gave it. The model call of sampling follows on the call's `thread`
  call-reported: The server reported progress, or logged a message
  call-ended: The tool's result
  call-observed: What the model was shown. Without `content`, that is the result, between the two texts of `around` if given
  output-checked: The checks on the answer
  turn-paused: The turn waits for a person
  turn-resumed: The turn goes on
  turn-stopped: The [stop reason](guards.md#stop-reasons)
stop reasons:
  answered: A reply with no tool call passed the output checks
  iteration-cap: The iterations are used up
  token-cap: The next model call would pass the token cap
  cost-cap: The next model call would pass the cost cap
  time-cap: The time ran out
  input-blocked: A check refused the message
  output-blocked: A check withheld the answer
  refused: The provider refused to answer
  truncated: The output limit or a full context cut off an answer that had no calls
  model-error: The provider failed three times, or in a way that a retry cannot mend. The turn can be continued
  cancelled: You stopped the turn. It can be continued
  interrupted: Its process ended. It can be continued
