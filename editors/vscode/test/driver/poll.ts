import { setTimeout as sleep } from "node:timers/promises";

export const TIMEOUT_MS = 30_000;

/** Repeats `attempt` until it does not throw. */
export async function waitUntil<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
