import { Scenario } from '../scenario/scenario'
import { once, type Topic } from './scenarios/rules'

export const SAMPLE_AGENT = 'sample-agent'

/** Patterns that read one field of the asked order: from JSON, and from its column of a `compact` table. */
const waysToRead = (field: string): string[] => [
  String.raw`"id":\s*{{order}},[^{}]*?"${field}":\s*"?(?<value>[\w.]+)`,
  ...[0, 1].map(
    (between) =>
      String.raw`rows:id,(?:\w+,){${between}}${field}\b[^]*\n{{order}},(?:[^,\n]*,){${between}}(?<value>[\w.]+)`,
  ),
]

const topicOf = (words: string, field: string): Topic => ({
  message: String.raw`^I am customer (?<customer>\d+)\. What is the ${words} of order (?<order>\d+)\?$`,
  rules: [
    { when: { calls: { list_orders: 0 } }, call: [{ tool: 'list_orders', args: '{"customer":{{customer}}}' }] },
    ...waysToRead(field).map((knows) => ({ when: { knows }, say: `The ${words} of order {{order}} is {{value}}.` })),
    once(
      'read_result',
      { result: '{{handle}}', search: '{{order}}' },
      { saw: { list_orders: String.raw`"result":"(?<handle>r\d+)"` } },
    ),
    { say: `The ${words} of that order is not in what I was shown.` },
  ],
})

/** Answers `sample-agent.mjs`, from what it is shown and nothing else. The agent has the tools, so no picker lists this. */
export const SAMPLE_AGENT_SCRIPT: Scenario = Scenario.parse({
  name: 'The sample agent',
  script: [topicOf('total', 'total'), topicOf('tracking number', 'tracking')],
})
