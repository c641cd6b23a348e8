/** Whether this server reviews hands. */
import { computed } from "@preact/signals";
import { AiLevel } from "tienlen-client";
import { serverInfo } from "../account/ways-in";

/** True until the server has said otherwise, since the review's page explains a refusal. */
export const reviewsOffered = computed(() => {
  const info = serverInfo.value;
  if (!info) return true;
  const noCoach = info.aiLevels.length > 0 && !info.aiLevels.includes(AiLevel.EXPERT);
  return Boolean(info.limits?.reviewsPerDay) && !noCoach;
});
