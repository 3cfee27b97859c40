import { expect, test } from 'vitest'
import { messageText } from './message-text'

test.each([
  [['<command-message>init is analyzing…</command-message>\n<command-name>/init</command-name>'], '/init'],
  [
    ['<command-name>review</command-name>\n  <command-args>src/a.ts</command-args>\nBe brief'],
    '/review src/a.ts\nBe brief',
  ],
  [['<image name=[Image #1]>', '</image>', '[Image #1] What is this?'], '[Image #1] What is this?'],
  [['<bash-input>git status</bash-input>'], '!git status'],
  [['<task>\nFix it\n</task>', '<environment_details>\nOpen tabs\n</environment_details>'], 'Fix it'],
  [['<system-reminder>Be kind</system-reminder>\nHello'], 'Hello'],
  [['<session_context>\nThis is the Gemini CLI.\n</session_context>', 'Hello'], 'Hello'],
  [['<system-reminder>Alone</system-reminder>'], '<system-reminder>Alone</system-reminder>'],
  [['What does <command-name>x</command-name> mean?'], 'What does <command-name>x</command-name> mean?'],
  [['<b>Bold</b> stays', 'and so does this'], '<b>Bold</b> stays\nand so does this'],
  [['<command-name>never closed'], '<command-name>never closed'],
])('%j reads as it was typed', (texts, typed) =>
  expect(messageText(texts.map((text) => ({ type: 'text', text })))).toBe(typed),
)
