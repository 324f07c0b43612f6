/** Tells a click from a drag. Places are in pixels within a plot's frame. */
import { useEffect, useEffectEvent, useRef, useState, type MouseEvent, type PointerEvent } from 'react';
import type { Point } from '../../../figures/figure-data';
import { clamp } from '../../../mt/numerics/rounding';
import type { Scales } from './axes';

export interface Drag {
  from: Point;
  to: Point;
}

export interface Gestures {
  onClick?: (at: Point, scales: Scales) => void;
  onDragging?: (drag: Drag, scales: Scales) => void;
  onDragged?: (drag: Drag, scales: Scales) => void;
  /** After a drag, whether it was let go or given up with Escape. */
  onDragEnd?: () => void;
}

const MIN_DRAG_PX = 4;

export const pixelsBetween = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function boxOf({ from, to }: Drag) {
  const x = Math.min(from[0], to[0]);
  const y = Math.min(from[1], to[1]);
  return { x, y, width: Math.abs(to[0] - from[0]), height: Math.abs(to[1] - from[1]) };
}

export function isInBox([atX, atY]: Point, drag: Drag): boolean {
  const { x, y, width, height } = boxOf(drag);
  return atX >= x && atX <= x + width && atY >= y && atY <= y + height;
}

/** It stops at the frame, so that a drag never takes in what is out of view. */
function placeOf({ clientX, clientY, currentTarget }: MouseEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return [clamp(clientX - left, 0, width), clamp(clientY - top, 0, height)];
}

export function usePointer({ onClick, onDragging, onDragged, onDragEnd }: Gestures, scales: Scales) {
  const [hover, setHover] = useState<Point | null>(null);
  const [drag, setDrag] = useState<Drag | null>(null);
  const press = useRef<{ from: Point; isDown: boolean; hasMoved: boolean }>(null);

  function endDrag(): void {
    if (press.current) press.current.isDown = false;
    setDrag(null);
    onDragEnd?.();
  }

  const onKey = useEffectEvent(({ key }: KeyboardEvent) => key === 'Escape' && endDrag());
  const isDragging = drag !== null;
  useEffect(() => {
    if (!isDragging) return;
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [isDragging]);

  const handlers = {
    onPointerDown(event: PointerEvent) {
      press.current = null;
      if (event.button !== 0 || !onDragged) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { from: placeOf(event), isDown: true, hasMoved: false };
    },
    onPointerMove(event: PointerEvent) {
      const to = placeOf(event);
      setHover(to);
      if (!press.current?.isDown) return;
      const { from } = press.current;
      press.current.hasMoved ||= pixelsBetween(from, to) >= MIN_DRAG_PX;
      if (!press.current.hasMoved) return;
      setDrag({ from, to });
      onDragging?.({ from, to }, scales);
    },
    onPointerUp(event: PointerEvent) {
      if (!press.current?.isDown) return;
      press.current.isDown = false;
      if (press.current.hasMoved) onDragged?.({ from: press.current.from, to: placeOf(event) }, scales);
    },
    onLostPointerCapture: endDrag,
    onPointerLeave: () => setHover(null),
    onClick(event: MouseEvent) {
      if (!press.current?.hasMoved) onClick?.(placeOf(event), scales);
    },
  };
  return { hover, drag, handlers };
}
