import NextLink from 'next/link'
import type { ComponentProps } from 'react'

/** A link to another page, whose code is not fetched until the link is followed. */
export const Link = (link: ComponentProps<typeof NextLink>) => <NextLink prefetch={false} {...link} />
