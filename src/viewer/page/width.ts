import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** In pixels, about, for a label. */
export const CHARACTER_WIDTH = 6.8;

/** An element's width, once it is on the page. */
export function useWidth<Box extends HTMLElement>() {
  const box = useRef<Box>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setWidth(entry.contentRect.width));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return { box, width };
}
