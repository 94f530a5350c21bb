import { type Answer, type Ask, ask, messageOf, type Pending, type Protocol } from "../../api";
import { useEffect, useLayoutEffect, useRef, useState } from "../../api";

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
  // Before the browser paints, so that the server works meanwhile.
  useLayoutEffect(() => {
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

const patienceMilliseconds = 100;

/**
 * `made` depends on an answer. While the next answer is on its way this keeps the earlier `made`,
 * unless the wait gets long: a stopgap would only delay the answer that replaces it.
 */
export function usePatient<T>(made: T, answer: unknown, loading: boolean): T {
  const kept = useRef({ made, answer });
  const [overdue, setOverdue] = useState<unknown>(null);
  useEffect(() => {
    if (!loading) return;
    const timer = setTimeout(() => setOverdue(answer), patienceMilliseconds);
    return () => clearTimeout(timer);
  }, [answer, loading]);
  if (!loading || answer !== kept.current.answer || answer === overdue)
    kept.current = { made, answer };
  return kept.current.made;
}
