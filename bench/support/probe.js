// Loaded into a server with --import, to tell the benchmark its processor time and memory when asked.
import { connect } from 'node:net'
import { isMainThread } from 'node:worker_threads'

if (isMainThread) {
  const socket = connect(Number(process.env.BENCH_PROBE_PORT), '127.0.0.1').unref()
  socket.on('error', () => {})
  socket.on('data', () => {
    const { user, system } = process.cpuUsage()
    socket.write(JSON.stringify({ cpuMs: (user + system) / 1000, bytes: process.memoryUsage.rss() }))
  })
}
