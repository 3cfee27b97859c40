import type { RequestContext } from '../../engine/engine'
import type { VariantLayer } from '../../proxy/variant/variant-layer'
import type { Variant } from '../../scenario/variant'
import { warn } from '../terminal/printed'

/** The layer for `--variant` and `--policy`, which is loaded only with one of them. */
export async function variantLayerOf(
  variant: Variant | undefined,
  context: RequestContext | undefined,
  storesLeast = false,
): Promise<VariantLayer | undefined> {
  if (!variant) return undefined
  const { openVariantLayer } = await import('../../proxy/variant/variant-layer')
  return openVariantLayer(variant, { store: context?.store.edits, storesLeast, onProblem: warn })
}
