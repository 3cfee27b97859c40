import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from '@xyflow/react'
import { useMemo } from 'react'
import { boxOf, type Lanes, lanesFor, wireInto } from './geometry'
import type { Line, Placed } from './layout'
import { StepNode } from './step-node'

type StepNodeType = Node<{ placed: Placed }, 'step'>
type Wire = Edge<{ path: string }, 'wire'>

const WIRES = {
  plain: { stroke: 'var(--color-wire)', strokeWidth: 1.25 },
  'free-retry': { stroke: 'var(--color-call)', strokeWidth: 1.25, strokeDasharray: '3 3' },
  'paid-retry': { stroke: 'var(--color-guard)', strokeWidth: 2 },
}

const NODE_TYPES = {
  step: ({ data }: NodeProps<StepNodeType>) => (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <StepNode placed={data.placed} />
      <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
    </>
  ),
}
const EDGE_TYPES = {
  wire: ({ data, style, markerEnd }: EdgeProps<Wire>) => (
    <BaseEdge path={data?.path ?? ''} style={style} markerEnd={markerEnd} interactionWidth={0} />
  ),
}
const HANDLES = [
  { type: 'target', position: Position.Left, x: 0, y: 0 },
  { type: 'source', position: Position.Right, x: 0, y: 0 },
] satisfies StepNodeType['handles']

/** The page scrolls the graph, so React Flow's own moving, zooming and keys are all off. */
const STILL = {
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  panOnDrag: false,
  zoomOnScroll: false,
  zoomOnPinch: false,
  zoomOnDoubleClick: false,
  preventScrolling: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
  zoomActivationKeyCode: null,
  proOptions: { hideAttribution: true },
}

function nodeOf(placed: Placed, lanes: Lanes): StepNodeType {
  const { x, y, ...size } = boxOf(placed, lanes)
  return {
    id: placed.id,
    type: 'step',
    position: { x, y },
    ...size,
    measured: size,
    handles: HANDLES,
    data: { placed },
    style: { pointerEvents: 'all' },
  }
}

function wiresOf(to: Placed, lanes: Lanes): Wire[] {
  if (!to.from) return []
  const style = WIRES[to.link ?? 'plain']
  const markerEnd = {
    type: MarkerType.ArrowClosed,
    color: style.stroke,
    width: 17,
    height: 17,
    markerUnits: 'userSpaceOnUse',
  }
  const data = { path: wireInto(to, to.from, lanes) }
  return [
    {
      id: to.id,
      type: 'wire',
      source: to.from.id,
      target: to.id,
      data,
      style,
      markerEnd,
      domAttributes: { 'aria-hidden': true },
    },
  ]
}

/** React Flow draws again whatever it is handed as a new object, so scrolling and selecting hand it the old ones. */
function drawerFor(lanes: Lanes) {
  const drawn = new WeakMap<Placed, { node: StepNodeType; wires: Wire[] }>()
  return (placed: Placed) => {
    const drawing = drawn.get(placed) ?? { node: nodeOf(placed, lanes), wires: wiresOf(placed, lanes) }
    drawn.set(placed, drawing)
    return drawing
  }
}

/** Draws the given lines, which are only those in view. */
export default function Flow({ lines, width }: { lines: Line[]; width: number }) {
  const draw = useMemo(() => drawerFor(lanesFor(width)), [width])
  const shown = lines.flatMap((line) => line.nodes)
  const nodes = [...new Set(shown.flatMap((node) => (node.from ? [node.from, node] : node)))].map(
    (placed) => draw(placed).node,
  )
  return (
    <ReactFlow
      nodes={nodes}
      edges={shown.flatMap((placed) => draw(placed).wires)}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      className="absolute! inset-0 bg-transparent! [&_.react-flow\_\_pane]:touch-auto!"
      {...STILL}
    />
  )
}
