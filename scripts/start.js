const parent = process.ppid
await import('./build.js')

// npm passes a signal only to the shell between us. If that shell dies of it, the server must not live on unseen.
setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), 250).unref()

// npm moves to the package's folder, but paths in the flags are meant from where the command was typed.
process.chdir(process.env.INIT_CWD ?? '.')
await import('../dist/turnscope.js')
