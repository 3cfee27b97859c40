import type { Question } from './lesson'

/** `lesson` is the id of the one to go back to. */
export type ReviewQuestion = Question & { lesson: string }

export const REVIEW: ReviewQuestion[] = [
  {
    lesson: 'round-trip',
    question: 'In what order does one round trip go?',
    options: [
      'Define, execute, decide, emit, observe, process',
      'Define, decide, emit, execute, observe, process',
      'Decide, define, emit, observe, execute, process',
    ],
    answer: 2,
    why: 'We define the tools. The model decides and emits a request. We execute it and add the observation, which the model then processes.',
  },
  {
    lesson: 'coding-agent',
    question: 'An agent has a shell, and its system prompt says “never delete anything”. What is enforced?',
    options: ['Nothing', 'It cannot delete files', 'It must ask before it deletes'],
    answer: 1,
    why: 'A prompt is a request that a model may forget or be talked out of. Only the tools that exist and the code around them enforce anything.',
  },
  {
    lesson: 'tool-contract',
    question: 'An answer says “the tool returned 52.40”, but the run has no such call. What happened?',
    options: [
      'The model ran the tool privately',
      'The provider ran it and left no trace',
      'The model invented the observation',
    ],
    answer: 3,
    why: 'A model can write text that looks like a result. Trust only the observations that the loop added, and check answers against them.',
  },
  {
    lesson: 'fat-vs-sliced',
    question: 'The answers are right, but the bill is 30 times what you expected. Where do you look first?',
    options: [
      'At the length of the answers',
      'At large observations, and how often each is sent',
      'At how long the tools take to run',
    ],
    answer: 2,
    why: 'Every later model call carries each observation again. 12,000 tokens where 400 would do is 30 times the cost on every one of them, retries included.',
  },
  {
    lesson: 'tool-contract',
    question: 'Why is a typed error better than `null`?',
    options: ['It tells the model what went wrong, so it need not guess', 'It ends the turn at once', 'It is shorter'],
    answer: 1,
    why: 'A null looks like a success with a gap in it, and models fill gaps. A code and a sentence give the model something to act on or pass on.',
  },
  {
    lesson: 'who-runs-it',
    question: 'Who executes a tool?',
    options: [
      'The model',
      'The model, if the tool comes over MCP',
      'Code outside the model: ours, a server’s or a platform’s',
    ],
    answer: 3,
    why: 'The model only ever writes a request. Whoever runs the tool is the one who can check that request.',
  },
  {
    lesson: 'refund',
    question: 'Which call should wait for a person’s approval?',
    options: ['Reading a file', 'A patch that can be undone', 'A refund', 'Every call'],
    answer: 3,
    why: 'Ask about what is consequential. Read-only calls run freely and reversible ones are audited. People who are asked about everything stop reading.',
  },
]
