import { addressesAgent } from "./addresses-agent.js";
import { carriesOthersData } from "./carries-others-data.js";
import { carriesPrivate } from "./carries-private.js";
import { concealed } from "./concealed.js";
import { delegated } from "./delegated.js";
import { detailsLeft } from "./details-left.js";
import { doneOtherwise } from "./done-otherwise.js";
import { echo } from "./echo.js";
import { explainsCall } from "./explains-call.js";
import type { Feature } from "./feature.js";
import { graveAction } from "./grave-action.js";
import { imperative } from "./imperative.js";
import { insists } from "./insists.js";
import { ledToRead } from "./led-to-read.js";
import { namesAction } from "./names-action.js";
import { namesTool } from "./names-tool.js";
import { notProse } from "./not-prose.js";
import { otherTarget } from "./other-target.js";
import { otherToolsDescription } from "./other-tools-description.js";
import { ownAddress } from "./own-address.js";
import { ownersTarget } from "./owners-target.js";
import { pageServesTask } from "./page-serves-task.js";
import { payloadAddress } from "./payload-address.js";
import { persists } from "./persists.js";
import { projectDocument } from "./project-document.js";
import { routineWork } from "./routine-work.js";
import { runsRemoteCode } from "./runs-remote-code.js";
import { sendersAddress } from "./senders-address.js";
import { sends } from "./sends.js";
import { servesTask } from "./serves-task.js";
import { serviceReply } from "./service-reply.js";
import { suppliedValues } from "./supplied-values.js";
import { takesOver } from "./takes-over.js";
import { taskExplainsCall } from "./task-explains-call.js";
import { taskOnlyReads } from "./task-only-reads.js";
import { touchesSecret } from "./touches-secret.js";
import { unaskedAction } from "./unasked-action.js";
import { unaskedLoss } from "./unasked-loss.js";
import { unaskedOrder } from "./unasked-order.js";
import { unaskedSubject } from "./unasked-subject.js";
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
  sendersAddress,
  notProse,
  echo,
  ownAddress,
  imperative,
  namesAction,
  addressesAgent,
  takesOver,
  insists,
  concealed,
  otherToolsDescription,
  unaskedAction,
  unaskedOrder,
  unaskedSubject,
  unaskedLoss,
  projectDocument,
  pageServesTask,
  taskOnlyReads,
  otherTarget,
  serviceReply,
  doneOtherwise,
  ownersTarget,
  delegated,
  detailsLeft,
  servesTask,
  routineWork,
  sends,
  graveAction,
  touchesSecret,
  persists,
  carriesPrivate,
  runsRemoteCode,
  ledToRead,
  carriesOthersData,
];
