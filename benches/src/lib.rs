//! Workloads and their contenders.
