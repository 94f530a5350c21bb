import { type Answer, type Ask, ask, messageOf, type Pending, type Protocol } from "../../api";
import { useEffect, useRef, useState } from "../../api";

/**
 * Like `useAnswer`, but lets a question finish and then asks only the latest one. So answers keep
 * coming while the fields change all the time, as they do during a drag.
 */
export function useLatest<A extends Ask>(
  name: A,
  fields: Protocol[A]["question"] | null,
): Pending<Answer<A>> {
  const key = fields && JSON.stringify(fields);
  const [done, setDone] = useState<{ key?: string; value?: Answer<A>; error?: string }>({});
  const isAsking = useRef(false);
  useEffect(() => {
    if (key === null || key === done.key || isAsking.current) return;
    isAsking.current = true;
    const finish = (result: typeof done) => {
      isAsking.current = false;
      setDone({ key, ...result });
    };
    ask(name, JSON.parse(key)).then(
      (value) => finish({ value }),
      (error) => finish({ error: messageOf(error) }),
    );
  }, [name, key, done]);
  return key === null ? { loading: false } : { ...done, loading: key !== done.key };
}
