// A long list that draws only the rows near the screen, whatever their heights.
//
// All rows are children of one element, so that none is rebuilt when others come and go.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { View } from "./parts.tsx";

const CHUNK_ROWS = 25;
const USUAL_ROW_HEIGHT = 48;
const MARGIN = 600;

/** The row at `held` is drawn wherever the screen is. */
export function Windowed(props: { count: number; held: number; draw(index: number): VNode }): View {
  const [list, heights] = [useRef<HTMLDivElement>(null), useRef<number[]>([])];
  const [near, setNear] = useState("0");
  const measure = (): void => {
    const marks = [...(list.current?.querySelectorAll(":scope > hr") ?? [])];
    const tops = marks.map((mark) => mark.getBoundingClientRect().top);
    heights.current = tops.slice(1).map((next, chunk) => next - (tops[chunk] ?? 0));
    const isNear = (chunk: number): boolean =>
      (tops[chunk] ?? 0) < innerHeight + MARGIN && (tops[chunk + 1] ?? 0) > -MARGIN;
    setNear([...heights.current.keys()].filter(isNear).join());
  };
  useLayoutEffect(() => {
    addEventListener("scroll", measure, true);
    return () => removeEventListener("scroll", measure, true);
  }, []);
  useLayoutEffect(measure, [props.count, near]);

  const shown = [...near.split(",").map(Number), Math.floor(props.held / CHUNK_ROWS)];
  const children = [];
  for (let start = 0; start < props.count; start += CHUNK_ROWS) {
    const [chunk, length] = [start / CHUNK_ROWS, Math.min(CHUNK_ROWS, props.count - start)];
    const isShown = shown.includes(chunk);
    const height = isShown ? 0 : (heights.current[chunk] ?? length * USUAL_ROW_HEIGHT);
    children.push(<hr key={chunk} aria-hidden style={{ height: `${height}px` }} />);
    if (isShown)
      children.push(...Array.from({ length }, (_, offset) => props.draw(start + offset)));
  }
  return (
    <div class="sheet" ref={list} hidden={props.count === 0}>
      {[...children, <hr key="end" aria-hidden />]}
    </div>
  );
}
