import { BOTH_TOOLS, mcpSample } from '../../samples/scenarios/mcp'
import type { LessonText } from '../lesson'

export const mcpLesson: LessonText = {
  title: 'Tools over MCP',
  summary: 'Discover tools, tell an error from a dead transport, and count the integrations.',
  intro:
    'These tools are not wired into the loop. They sit behind an MCP server, and our MCP client asks it what it has. Both come from the official SDK, and are linked in memory so that nothing has to be started.',
  standIn: 'Only the model is scripted. The client, the server and their messages are real.',
  exhibit: 'integrations',
  predict: {
    question:
      'The model will call two tools, one after the other. How often does the client ask the server for its list of tools?',
    options: ['Once, on connecting', 'Twice: before each call', 'Never: the list is in our code'],
    answer: 1,
    why: 'Open “MCP messages sent” on each call in the inspector. The first has the handshake and `tools/list`. The second has only its own `tools/call`.',
  },
  notes: [
    {
      step: 'pack',
      text: 'The client has already connected and sent `tools/list`. The reply became the catalog. Nobody typed these descriptions into our application.',
    },
    {
      step: 'decide',
      text: 'The model knows nothing of MCP. It emits the same kind of request as for any other tool.',
    },
    {
      step: 'guard',
      has: 'identity changed',
      tool: 'search_memory',
      text: 'Our guards still come first. The loop writes the signed-in person into `user` before the call leaves.',
    },
    {
      step: 'call',
      has: 'unknown_ticker',
      text: 'An error result. The server is alive and answered properly, with `isError` set. Asking again would change nothing, so the loop does not.',
    },
    {
      step: 'call',
      has: 'gave no result',
      text: 'A dead transport. No answer came at all, so the client threw. That might pass, so the loop makes two attempts before it tells the model.',
    },
    {
      step: 'call',
      has: 'no_identity',
      text: 'The call arrived with no `user`, and the server refused it. A server cannot count on every client being careful.',
    },
    {
      step: 'call',
      tool: 'search_memory',
      after: [{ step: 'call' }],
      text: 'This later call sends only `tools/call`. The tools were discovered once, and that list still holds.',
    },
    {
      step: 'call',
      text: 'The client sends `tools/call`, and the server runs the function. Open “MCP messages sent” in the inspector to read what went out.',
    },
  ],
  switches: [
    {
      id: 'error',
      label: 'Get an error result',
      hint: 'The server has no such ticker. Count the attempts.',
      message: 'What is ZZZZ at?',
    },
    {
      id: 'dead',
      label: 'Kill the transport',
      hint: 'The server closes once it has listed its tools. Count the attempts.',
      message: BOTH_TOOLS,
      patch: { data: { server: { dies: true } } },
    },
    {
      id: 'anonymous',
      label: 'Send no identity',
      hint: 'Our side forgets that `search_memory` is personal.',
      message: BOTH_TOOLS,
      patch: { identityArgs: [] },
    },
  ],
  closing: {
    question: 'Five applications each need eight services. How many pieces must be written if all speak MCP?',
    options: ['8', '13', '40'],
    answer: 2,
    why: 'Five clients and eight servers: N + M. With no shared protocol, every pair needs its own glue, and N × M is 40.',
  },
  scenario: mcpSample,
}
