top:
  version: The version of this format
  title: Up to 120 characters
  summary: A line for the list of lessons
  intro: The opening text
  standIn: Says where the script stands in for what real models tend to do
  predict: A question about the turn with every switch off. It has 2 to 8 `options`, and `answer` is the right one's number, from 1
  notes: '[Texts shown beside steps](#notes)'
  switches: '[Changes that the learner can turn on](#switches)'
  closing: The question that completes the lesson, in the same form as `predict`
  terms: Definitions, by word. A word is found in the text in any case, and with a final s
  diagram: Which diagram follows the turn
  compare: A switch's id. Adds a button that runs the lesson with and without it, and shows both runs
  exhibit: Adds the sliders that count N + M integrations against N × M, or the steps to save the agent's code and record it
  listings: Code to show
  scenario: '[A scenario](scenario.md). Its first sample is the message that the lesson sends'
notes:
  step: 'The kind of step: `input`, `pack`, `decide` (asks for tools), `answer`, `hosted`, `guard`, `call`, `observe`, `output` or `stop`'
  tool: The step asks for, guards, calls or observes this tool
  has: The step's message, reply, result, observation or stop reason contains these words, in any case. A check reads as its name and status, such as `schema failed`
  lacks: The step does not contain these words
  retry: Whether the step is part of a retry, by the loop or by the model
  iteration: The step is in this iteration of its turn, from 1
  tokens: The observation, or the model call's input, has this many tokens, give or take a fifth
  after: Conditions of this same form. Each must hold for the turn's input, its context pack or a step of an earlier iteration
  text: What to show
switches:
  id: Used in links and by `needs`
  label: Shown beside the switch
  hint: What to look for, shown while the switch is on
  needs: The id of an earlier switch, which is turned on with this one
  message: Another message to send
  patch: 'A JSON merge patch to the scenario: maps merge, `null` removes, and lists and values replace'
