// A long list that holds elements only for the rows near the screen, whatever their heights.

import { fill, h } from "./dom.ts";

const CHUNK_ROWS = 25;
const USUAL_ROW_HEIGHT = 48;

export class Windowed {
  readonly element = h("div", { class: "rows" });
  private readonly chunks: HTMLElement[] = [];
  private readonly shown = new Set<HTMLElement>();
  private readonly observer: IntersectionObserver;
  private count = 0;
  private render: (index: number) => HTMLElement = () => h("div");

  constructor(scroller: Element) {
    const onChange = (entries: IntersectionObserverEntry[]): void => {
      for (const { target, isIntersecting, boundingClientRect } of entries) {
        const chunk = target as HTMLElement;
        if (isIntersecting && !this.shown.has(chunk)) this.show(chunk);
        // What has the focus or is being edited must outlast a scroll.
        if (isIntersecting || chunk.matches(":focus-within") || chunk.querySelector("form"))
          continue;
        if (!this.shown.delete(chunk)) continue;
        chunk.style.height = `${boundingClientRect.height}px`;
        fill(chunk);
      }
    };
    this.observer = new IntersectionObserver(onChange, { root: scroller, rootMargin: "600px" });
  }

  /** Draws `count` rows afresh, and keeps the place of the scroll. */
  set(count: number, render: (index: number) => HTMLElement): void {
    [this.count, this.render] = [count, render];
    const needed = Math.ceil(count / CHUNK_ROWS);
    for (const chunk of this.chunks.splice(needed)) {
      this.observer.unobserve(chunk);
      this.shown.delete(chunk);
      chunk.remove();
    }
    while (this.chunks.length < needed) {
      const chunk = h("div");
      chunk.style.height = `${CHUNK_ROWS * USUAL_ROW_HEIGHT}px`;
      if (this.chunks.push(chunk) === 1) this.shown.add(chunk);
      this.element.append(chunk);
      this.observer.observe(chunk);
    }
    for (const chunk of this.shown) this.show(chunk);
  }

  /** The element of a row, which is drawn if need be. */
  at(index: number): HTMLElement | undefined {
    const chunk = this.chunks[Math.floor(index / CHUNK_ROWS)];
    if (chunk && !this.shown.has(chunk)) this.show(chunk);
    return chunk?.querySelector<HTMLElement>(`[data-index="${index}"]`) ?? undefined;
  }

  private show(chunk: HTMLElement): void {
    const start = this.chunks.indexOf(chunk) * CHUNK_ROWS;
    const rows = Array.from({ length: Math.min(CHUNK_ROWS, this.count - start) }, (_, offset) => {
      const row = this.render(start + offset);
      row.dataset.index = String(start + offset);
      return row;
    });
    fill(chunk, ...rows);
    chunk.style.height = "";
    this.shown.add(chunk);
  }
}
