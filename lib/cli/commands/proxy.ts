import { labelFlag } from './label-flag'
import { port, program } from './program'
import { names, variantFlags } from './shared-flags'
import { variesFlag } from './varies-flag'

export const recordCommand = labelFlag(
  program
    .command('record <command...>')
    .usage('[options] -- <command...>')
    .description('Run your own agent behind a proxy, and record its model calls'),
)
  .option('--json', "print one JSON value, and send the command's output to standard error")
  .passThroughOptions()
  .action(async (command: string[]) => (await import('../agent/record')).record(command, recordCommand.opts()))

export const proxyCommand = labelFlag(
  program
    .command('proxy')
    .description('Stand between a long-lived service and its provider, and record its model calls'),
)
  .option('--port <number>', 'the port to serve on; 0 picks a free one (default: 4748)', port)
  .option('--host <address>', 'the address to bind (default: 127.0.0.1)')
  .option('--no-record', 'store no conversation')
  .option('--json', 'print the three base URLs as one line of JSON')
  .allowExcessArguments(false)
  .action(async () => (await import('../agent/proxy')).proxy(proxyCommand.opts()))

variesFlag(recordCommand)
  .option('--out <file>', 'write the launch to a file, for replay')
  .option('--scripted <scenario>', "answer with that scenario's scripted model, which needs no key")
  .option('--max-iterations <number>', 'stop the agent after this many model calls in all (default: no cap)')
  .option('--max-cost <usd>', 'stop the agent before its model calls cost more in all (default: no cap)')

for (const command of [recordCommand, proxyCommand])
  variantFlags(command)
    .optionsGroup('Stepping:')
    .option('--step', 'hold each request and each reply for you, in the browser')
    .option('--break <tool>', 'hold a reply that asks for this tool (repeatable)', names)
    .option('--break-on-error', "hold at a tool's or the provider's error")
    .option('--no-open', 'do not open a browser at the first hold')
