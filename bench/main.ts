import { availableParallelism, cpus, loadavg } from 'node:os'
import { fail } from '../scripts/run.js'
import { blocking } from './measures/blocking'
import { cpu } from './measures/cpu'
import { features } from './measures/features'
import { firstLoad } from './measures/first-load'
import { freezes } from './measures/freezes'
import { huge } from './measures/huge'
import { importing } from './measures/importing'
import { ingest } from './measures/ingest'
import { launch } from './measures/launch'
import { live } from './measures/live'
import { long } from './measures/long'
import { million } from './measures/million'
import { open } from './measures/open'
import { proxy } from './measures/proxy'
import { proxyVariant } from './measures/proxy-variant'
import { remote } from './measures/remote'
import { runs } from './measures/runs'
import { sessions } from './measures/sessions'
import { size } from './measures/size'
import { classroom, teamIngest } from './measures/team'
import { toolSearch } from './measures/tool-search'
import { verdict } from './measures/verdict'
import { closeBrowser } from './support/browser'
import { type Row, tableOf } from './support/table'

type Measures = Record<string, () => AsyncIterable<Row>>

/** What people wait for, each beside the best peer. `npm run bench -- waits` runs these alone. */
const WAITS: Record<string, Measures> = {
  'The proxy': { proxy, 'proxy-variant': proxyVariant },
  'Taking and opening traces': { ingest, open },
  'A folder of sessions': { sessions },
}

/** By the headings of docs/performance.md. */
const SECTIONS: Record<string, Measures> = {
  ...WAITS,
  'The loop': { cpu, size },
  'Large files': { import: importing, remote, blocking },
  'The pages': { live, long, huge, freezes, 'first-load': firstLoad, launch },
  'Features and many runs': { features, runs, million },
  'A team server': { classroom, 'team-ingest': teamIngest },
  Accuracy: { verdict, 'tool-search': toolSearch },
}

const namesIn = (sections: typeof SECTIONS) => Object.values(sections).flatMap(Object.keys)
const names = namesIn(SECTIONS)
const asked = process.argv.slice(2).flatMap((name) => (name === 'waits' ? namesIn(WAITS) : name))
const unknown = asked.find((name) => !names.includes(name))
if (unknown) fail(`There is no measure "${unknown}". Choose from: waits, ${names.join(', ')}.`)

async function rowsOf(name: string, measure: Measures[string]): Promise<Row[]> {
  const rows: Row[] = []
  const start = Date.now()
  console.error(`Measuring ${name}…`)
  try {
    for await (const row of measure()) {
      console.error(`  ${row.measure}: ${row.result}`)
      rows.push(row)
    }
  } catch (error) {
    console.error(error)
    rows.push({ measure: `The rest of \`${name}\``, result: 'failed to run', holds: false })
  }
  console.error(`  (${Math.round((Date.now() - start) / 1000)} s)`)
  return rows
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${process.platform}, Node ${process.versions.node}`
const printed = [`Measured on ${machine}, with a load of ${loadavg()[0].toFixed(1)} at the start.`]
let isMissed = false
for (const [heading, measures] of Object.entries(SECTIONS)) {
  const rows: Row[] = []
  for (const [name, measure] of Object.entries(measures))
    if (asked.length === 0 || asked.includes(name)) rows.push(...(await rowsOf(name, measure)))
  if (rows.length > 0) printed.push(`### ${heading}`, tableOf(rows))
  isMissed ||= rows.some(({ holds }) => holds === false)
}
await closeBrowser()

console.log(printed.join('\n\n'))
// Whatever a failed measure left running ends with this process.
process.exit(isMissed ? 1 : 0)
