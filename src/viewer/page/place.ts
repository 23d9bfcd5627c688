import { useEffect, useState } from "preact/hooks";
import type { Place } from "../documents.ts";

function present(): Place {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(present);
  useEffect(() => {
    const follow = () => setPlace(present());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}
