import { whoRunsIt } from '../../samples/scenarios/who-runs-it'
import { FRAMEWORK_LISTINGS } from './framework-listings'
import type { LessonText } from '../lesson'

export const whoRunsItLesson: LessonText = {
  title: 'Who runs it?',
  summary: 'Our code, a platform or another agent. It is the same loop under every framework.',
  intro:
    'The model never runs a tool, so who does? Usually our code. A platform can also do it for us: a provider’s hosted search and code, or Vertex AI Extensions, which Google has since deprecated. And a tool can be another agent.',
  standIn:
    'The scripted model has no provider, so its hosted steps are stand-ins with results written in the script. With a model from OpenAI, Anthropic or Google, that switch turns on the real ones.',
  listings: FRAMEWORK_LISTINGS,
  predict: {
    question:
      'The model asks for a search and some code in one reply. How many of the two calls pass through our guard?',
    options: ['Neither', 'Only the code', 'Both'],
    answer: 3,
    why: 'We run both tools, so each call is checked, timed and filtered on our side. Now switch to the provider and count again.',
  },
  notes: [
    {
      step: 'hosted',
      text: 'A provider runs such a tool inside the model call, and we hear of it only afterwards. No guard of ours sees it. Vertex AI Extensions have the same shape: you register an API, and the platform calls it.',
    },
    {
      step: 'decide',
      tool: 'ask_researcher',
      text: 'To this model, the researcher is one more tool with a name, a description and a schema.',
    },
    {
      step: 'call',
      tool: 'ask_researcher',
      text: 'Running this tool means running the loop again. The sub-agent has its own context and tools, but the same person and budget. Unfold it on the graph.',
    },
    {
      step: 'observe',
      tool: 'ask_researcher',
      text: 'Only the sub-agent’s answer comes back. What it read on the way never enters this context.',
    },
    { step: 'decide', text: 'The model emits its requests and stops. They are for tools that we run.' },
    {
      step: 'guard',
      text: 'The call crosses to our side, so our guard gets a say. That is what running a tool yourself buys.',
    },
    { step: 'call', tool: 'run_code', text: 'The model wrote this code, and our sandbox runs it.' },
    {
      step: 'stop',
      text: 'LangChain, CrewAI and Google ADK each run this same loop for you. The listings in the lesson show one tool declared in each.',
    },
  ],
  switches: [
    {
      id: 'hosted',
      label: 'Let the platform run them',
      hint: 'The guard and call lanes stay empty.',
      patch: {
        system: "Use your provider's own search and code tools. Answer briefly.",
        builtins: [],
        model: { hostedTools: ['web-search', 'code-execution'] },
      },
    },
    {
      id: 'agent',
      label: 'Hand the job to another agent',
      hint: 'A second loop runs inside one call.',
      patch: {
        system: 'Pass questions to your researcher. Answer briefly.',
        overrides: { search_information: { agentsOnly: true }, run_code: { agentsOnly: true } },
        tools: [
          {
            name: 'ask_researcher',
            description: 'Asks an agent that can search and run code. Use it for facts and sums.',
            parameters: {
              type: 'object',
              properties: { question: { type: 'string', description: 'The whole question.' } },
              required: ['question'],
            },
            timeoutSeconds: 120,
            answer: {
              kind: 'agent',
              system: 'You are a researcher. Use your tools, and report briefly.',
              tools: ['search_information', 'run_code'],
            },
          },
        ],
      },
    },
  ],
  closing: {
    question: 'What do you give up when a platform runs a tool for you?',
    options: [
      'Nothing',
      'The chance to check or refuse each call in your own code',
      'The model’s choice of when to use it',
    ],
    answer: 2,
    why: 'You have less to build, but the call never crosses to your side. Keep the tools that touch your own data or money where your guards are.',
  },
  scenario: whoRunsIt,
}
