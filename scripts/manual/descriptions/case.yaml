top:
  id: A name for reports
  prompt: The user's message
  tool: The [right decision](#expected-tools)
  args: '[Checks on the arguments](#argument-checks): one object for every call, or a list with one for each name in `tool`'
  source: Set by Turnscope on a case that a model wrote, or that was made from a run
  system: Replaces the scenario's system prompt
  context: A run's context, sent in place of the prompt. **Make this a case** writes it
  catalog: This case's own tools, sent in place of the catalog
