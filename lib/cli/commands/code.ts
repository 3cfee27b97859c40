import { Option } from 'commander'
import { LANGUAGES } from '../../export/code/language'
import { command } from './program'
import { setupFlags } from './shared-flags'

const codeCommand = command(
  'code <scenario>',
  "Print a scenario as a small agent on its provider's official SDK",
  async (given) => (await import('../agent/code')).code(given.args[0] ?? '', given.opts()),
).addOption(new Option('--language <name>', 'the language to write it in').choices(LANGUAGES).default('python'))
setupFlags(codeCommand)
