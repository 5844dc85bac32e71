export { Analysis, type Completion, type Hover, type Token } from "./analysis.js";
export type { Call } from "./call.js";
export {
  type Compilation,
  CompileError,
  type CompileOptions,
  compile,
  type Diagnostic,
  format,
  type Location,
  type Sources,
} from "./compile.js";
export { Crowd, type CrowdOptions, type Thing } from "./crowd.js";
export { type Frame, type FrameStats, type Notice, NoticeKind } from "./frame.js";
export type { Host, Status } from "./host.js";
export { init, type WasmSource } from "./init.js";
export { type RecordOptions, type Report, Snapshot } from "./keeping.js";
export type { NodeInfo, NodeState } from "./nodes.js";
export { TreeherdError } from "./owned.js";
export { type EnumInfo, type EventInfo, type KeyInfo, type LeafInfo, Program } from "./program.js";
export { Recording } from "./recording.js";
export {
  type AgentId,
  type Column,
  type GroupId,
  type Outcome,
  slotOf,
  type Ticket,
  type Value,
  type Values,
} from "./values.js";
