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
import { useState } from 'react'
import type { GraphLine, Placed } from '@/components/state/run/layout'
import { boxOf, type Lanes, wireInto } from './geometry'
import { StepNode } from './step-node'

type StepNodeType = Node<Record<string, never>, 'step'>
type Wire = Edge<{ path: string }, 'wire'>

const WIRES = {
  plain: { stroke: 'var(--color-wire)', strokeWidth: 1.25 },
  'free-retry': { stroke: 'var(--color-call)', strokeWidth: 1.25, strokeDasharray: '3 3' },
  'paid-retry': { stroke: 'var(--color-guard)', strokeWidth: 2 },
}

const NODE_TYPES = {
  step: ({ id }: NodeProps<StepNodeType>) => (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <StepNode id={id} />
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
    data: {},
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

/** React Flow renders every new object again, so unchanged nodes and edges keep their previous object. */
function keeperOf<Item extends { id: string }>() {
  let last = new Map<string, { item: Item; json: string }>()
  return (items: Item[]): Item[] => {
    const kept = items.map((item) => {
      const json = JSON.stringify(item)
      const earlier = last.get(item.id)
      return earlier?.json === json ? earlier : { item, json }
    })
    last = new Map(kept.map((entry) => [entry.item.id, entry]))
    return kept.map(({ item }) => item)
  }
}

/** Draws the given lines, which are only those in view. */
export function Flow({ lines, lanes }: { lines: GraphLine[]; lanes: Lanes }) {
  const [keep] = useState(() => ({ nodes: keeperOf<StepNodeType>(), wires: keeperOf<Wire>() }))
  const shown = lines.flatMap((line) => line.nodes)
  const withSources = new Set(shown.flatMap((node) => (node.from ? [node.from, node] : node)))
  return (
    <ReactFlow
      nodes={keep.nodes([...withSources].map((placed) => nodeOf(placed, lanes)))}
      edges={keep.wires(shown.flatMap((placed) => wiresOf(placed, lanes)))}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      className="absolute! inset-0 bg-transparent! [&_.react-flow\_\_pane]:touch-auto!"
      {...STILL}
    />
  )
}
