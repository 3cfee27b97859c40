/** For commands that are run in the person's own folder, where `npx` would not find this copy. */
export const InstallHint = () => (
  <p className="text-xs text-muted">
    If your shell does not know <code>turnscope</code>, run <code>npm pack</code> in its folder and{' '}
    <code>npm install --global</code> that file.
  </p>
)
