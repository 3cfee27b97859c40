await import('./build.js')
// npm moves to the package's folder, but paths in the flags are meant from where the command was typed.
process.chdir(process.env.INIT_CWD ?? '.')
await import('../dist/turnscope.js')
