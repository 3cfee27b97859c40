// `npm test`, and with it the tests that need a real PostgreSQL and nginx. Those start their own nginx.
import { startPostgres } from './postgres.js'
import { node } from './run.js'

// An interrupt reaches the tests too. This process outlives them, to stop the database.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})

const { url } = await startPostgres()
const env = { ...process.env, TURNSCOPE_TEST_DATABASE_URL: url }
process.exitCode = node(['scripts/test.js'], { stdio: 'inherit', env }) ? 0 : 1
