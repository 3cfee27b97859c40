import { availableParallelism, cpus, loadavg } from 'node:os'
import { fail } from '../scripts/run.js'
import { blocking } from './measures/blocking'
import { cpu } from './measures/cpu'
import { features } from './measures/features'
import { firstLoad } from './measures/first-load'
import { huge } from './measures/huge'
import { importing } from './measures/importing'
import { ingest } from './measures/ingest'
import { launch } from './measures/launch'
import { live } from './measures/live'
import { long } from './measures/long'
import { open } from './measures/open'
import { proxy } from './measures/proxy'
import { proxyVariant } from './measures/proxy-variant'
import { runs } from './measures/runs'
import { sessions } from './measures/sessions'
import { size } from './measures/size'
import { toolSearch } from './measures/tool-search'
import { verdict } from './measures/verdict'
import { closeBrowser } from './support/browser'
import { type Row, tableOf } from './support/table'

const MEASURES = {
  cpu,
  size,
  open,
  live,
  long,
  huge,
  import: importing,
  sessions,
  ingest,
  proxy,
  'proxy-variant': proxyVariant,
  'first-load': firstLoad,
  launch,
  features,
  blocking,
  runs,
  verdict,
  'tool-search': toolSearch,
}

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !Object.hasOwn(MEASURES, name))
if (unknown) fail(`There is no measure "${unknown}". Choose from: ${Object.keys(MEASURES).join(', ')}.`)

const load = loadavg()[0]
const rows: Row[] = []
for (const [name, measure] of Object.entries(MEASURES)) {
  if (asked.length > 0 && !asked.includes(name)) continue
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
}
await closeBrowser()

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${process.platform}, Node ${process.versions.node}`
console.log(`Measured on ${machine}, with a load of ${load.toFixed(1)} at the start.\n\n${tableOf(rows)}`)
// Whatever a failed measure left running ends with this process.
process.exit(rows.some(({ holds }) => holds === false) ? 1 : 0)
