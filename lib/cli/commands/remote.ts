import { hasServer } from '../remote/settings'
import { warn } from '../terminal/printed'
import { command, program } from './program'

command('send', 'Send to TURNSCOPE_SERVER the runs and experiments that it could not take earlier', async () =>
  (await import('../remote/send')).send(),
)

/** The other commands that read or write stored runs or prices. */
const LOCAL = new Set('turnscope run replay trial slice inspect export audit report prices'.split(' '))

program.hook('preAction', (_, action) => {
  if (hasServer() && LOCAL.has(action.parent?.parent ? action.parent.name() : action.name()))
    warn('TURNSCOPE_SERVER is for record, proxy, import and compare. This command does not use that server.')
})
