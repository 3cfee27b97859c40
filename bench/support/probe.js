// Loaded into a server with --import, to tell the benchmark its processor time and memory when asked, and the
// longest that its event loop was held up since it was last asked.
import { connect } from 'node:net'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { isMainThread } from 'node:worker_threads'

if (isMainThread) {
  // Only on request, since its timer takes processor time.
  const delays = monitorEventLoopDelay({ resolution: 10 })
  if (process.env.BENCH_PROBE_DELAYS) delays.enable()
  const socket = connect(Number(process.env.BENCH_PROBE_PORT), '127.0.0.1').unref()
  socket.on('error', () => {})
  socket.on('data', () => {
    const { user, system } = process.cpuUsage()
    const [bytes, peakBytes] = [process.memoryUsage.rss(), process.resourceUsage().maxRSS * 1024]
    socket.write(JSON.stringify({ cpuMs: (user + system) / 1000, bytes, peakBytes, blockedMs: delays.max / 1e6 }))
    delays.reset()
  })
}
