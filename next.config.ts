import type { NextConfig } from 'next'

// Next's pages start from inline scripts. The build adds a second policy to each prerendered page that allows only
// that page's own, by hash (scripts/pin-scripts.js). React's development build needs eval.
const contentSecurityPolicy = [
  "default-src 'none'",
  `script-src 'self' 'unsafe-inline'${process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : ''}`,
  "script-src-attr 'none'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ')

const config: NextConfig = {
  output: 'standalone',
  // Otherwise a lockfile in a parent folder moves the root, and with it the layout of the output.
  outputFileTracingRoot: process.cwd(),
  // The image optimiser's native library, and 4 MB of font metrics that only a build reads.
  outputFileTracingExcludes: { '*': ['node_modules/{sharp,@img}/**', '**/capsize-font-metrics.json'] },
  images: { unoptimized: true },
  // `npm test` checks the types; doing it here too would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  experimental: { agentUpgrade: false, preloadEntriesOnStart: false },
  redirects: async () => [{ source: '/compare', destination: '/diff', permanent: false }],
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'Content-Security-Policy', value: contentSecurityPolicy },
        { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
        { key: 'Cross-Origin-Resource-Policy', value: 'same-origin' },
        { key: 'Permissions-Policy', value: 'camera=(), geolocation=(), microphone=()' },
        { key: 'Referrer-Policy', value: 'no-referrer' },
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'DENY' },
      ],
    },
    // `no-transform` keeps compression, here and in any proxy, from holding back an event stream.
    { source: '/api/:path*', headers: [{ key: 'Cache-Control', value: 'no-store, no-transform' }] },
  ],
}

export default config
