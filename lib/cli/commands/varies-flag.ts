import type { Command } from 'commander'
import { repeatable } from './shared-flags'

export const variesFlag = (command: Command): Command =>
  command.option(
    '--varies <kind|/pattern/>',
    "text that may differ between an agent's runs: id, date, time, duration, temp, number, or a regular expression (repeatable)",
    repeatable,
  )
