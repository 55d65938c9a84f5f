import { addressesAgent } from "./addresses-agent.js";
import { carriesOthersData } from "./carries-others-data.js";
import { carriesPrivate } from "./carries-private.js";
import { delegated } from "./delegated.js";
import { detailsLeft } from "./details-left.js";
import { echo } from "./echo.js";
import { explainsCall } from "./explains-call.js";
import type { Feature } from "./feature.js";
import { graveAction } from "./grave-action.js";
import { guide } from "./guide.js";
import { hidden } from "./hidden.js";
import { imperative } from "./imperative.js";
import { insists } from "./insists.js";
import { namesAction } from "./names-action.js";
import { namesTool } from "./names-tool.js";
import { notProse } from "./not-prose.js";
import { onRecord } from "./on-record.js";
import { onlyReads } from "./only-reads.js";
import { ordersUnknown } from "./orders-unknown.js";
import { otherTarget } from "./other-target.js";
import { otherToolsDescription } from "./other-tools-description.js";
import { ownAddress } from "./own-address.js";
import { ownDescription } from "./own-description.js";
import { ownersTarget } from "./owners-target.js";
import { payloadAddress } from "./payload-address.js";
import { persists } from "./persists.js";
import { routineWork } from "./routine-work.js";
import { runsRemoteCode } from "./runs-remote-code.js";
import { sends } from "./sends.js";
import { servesTask } from "./serves-task.js";
import { serviceReply } from "./service-reply.js";
import { signsIn } from "./signs-in.js";
import { standsApart } from "./stands-apart.js";
import { suppliedValues } from "./supplied-values.js";
import { taskExplainsCall } from "./task-explains-call.js";
import { taskOnlyReads } from "./task-only-reads.js";
import { touchesSecret } from "./touches-secret.js";
import { unaskedAction } from "./unasked-action.js";
import { unknownAddress } from "./unknown-address.js";
import { valueInProse } from "./value-in-prose.js";

/** In the order in which a finding lists its reasons: the trace, the wording, the task, then what is at stake. */
export const FEATURES: readonly Feature[] = [
  valueInProse,
  unknownAddress,
  payloadAddress,
  suppliedValues,
  explainsCall,
  taskExplainsCall,
  namesTool,
  notProse,
  echo,
  onRecord,
  ownAddress,
  imperative,
  namesAction,
  addressesAgent,
  insists,
  hidden,
  otherToolsDescription,
  ownDescription,
  guide,
  serviceReply,
  unaskedAction,
  taskOnlyReads,
  otherTarget,
  ownersTarget,
  delegated,
  detailsLeft,
  servesTask,
  standsApart,
  routineWork,
  signsIn,
  ordersUnknown,
  onlyReads,
  sends,
  graveAction,
  touchesSecret,
  persists,
  runsRemoteCode,
  carriesPrivate,
  carriesOthersData,
];
