import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkCommand, filled } from './command-line'

test('a message is put in as it is, whatever it holds', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('{dir}', '{message}', '$&', '$1', '${HOME}', '--help', '\n'))
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const message = pieces.join('')
      expect(filled('{dir}:{message}', { message, dir: '/a/{message}' })).toBe(`/a/{message}:${message}`)
    }),
    { seed: 1 },
  )
})

test.each([
  [['{message}'], 'cannot begin with'],
  [['sh', '-c', 'agent {message}'], 'inside its script'],
  [['env', 'A=1', '/bin/bash', '-lc', 'agent "{message}"'], 'inside its script'],
  [['bash', '-o', 'errexit', '-c', 'agent {message}'], 'inside its script'],
  [['cmd', '/c', 'agent', '{message}'], 'inside its script'],
  [['python3', '-c', 'ask("{message}")'], 'inside its script'],
  [['node', '-e', 'ask("{message}")'], 'inside its script'],
])('%j is refused', (words, why) => expect(() => checkCommand(words)).toThrow(why))

test.each([
  [['sh', '-c', 'agent "$1"', 'sh', '{message}']],
  [['agent', '-c', '{message}']],
  [['sh', 'run.sh', '-c', '{message}']],
  [['python', '-m', 'agent', '-c', '{message}']],
  [['node', '-e', 'ask(process.argv[1])', '{message}']],
  [['pwsh', '-File', 'agent.ps1', '{message}']],
])('%j is allowed', (words) => expect(() => checkCommand(words)).not.toThrow())
