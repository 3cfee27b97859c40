import { expect, test } from 'vitest'
import { recordingProxy, system, user } from './recording.test-support'

const CONTEXT = '<session_context>\nThis is the Gemini CLI.\n</session_context>'

test.for(['What is the weather in Oslo?', 'hi'])(
  'the request that picks a model for %j is part of its run',
  async (question) => {
    const { chat, runs } = await recordingProxy((_, index) => ({ text: index === 0 ? 'flash' : 'Snow.' }))
    await chat([system('Pick a model.'), user(CONTEXT), user(question)], { tools: undefined })
    await chat([system('Help.'), user([CONTEXT, question].map((text) => ({ type: 'text', text })))])
    expect(await runs()).toMatchObject([{ answer: 'Snow.', modelCalls: 2, listing: { title: question } }])
  },
)
