export async function openBrowser(link: string): Promise<void> {
  const { default: open } = await import('open')
  await open(link).catch(() => console.error('No browser could be opened. Paste the link into one.'))
}
