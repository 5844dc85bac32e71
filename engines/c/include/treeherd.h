// Treeherd's C interface, for C99, C++11 and later. The manual is docs/c.md.
// Generated from engines/c/src and engines/c/header: do not edit.
//
// A pointer must be null or valid, and what a function writes to must overlap nothing else that it
// is given. A callback must return, on the thread that called it. All else is checked.
//
// A function with a `capacity` and a `count` lists things: it writes as many as fit, and counts
// them all. With a capacity of zero it only counts.

#ifndef TREEHERD_H
#define TREEHERD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Rises with each release that adds to this interface. Nothing is ever changed or removed.
#define TREEHERD_ABI_VERSION 2

// What a function returns. Any code but `TREEHERD_CODE_OK` comes with a message: see
// `treeherd_last_error`. A later release may add codes.
typedef uint32_t TreeherdCode;
// It worked.
#define TREEHERD_CODE_OK 0
// A pointer or an id is null.
#define TREEHERD_CODE_NULL 1
// An id names something that is gone, or that belongs elsewhere.
#define TREEHERD_CODE_STALE 2
// A value is not of the declared type.
#define TREEHERD_CODE_WRONG_TYPE 3
// The program declares nothing of that sort by that name.
#define TREEHERD_CODE_UNKNOWN_NAME 4
// A number is out of range, a count or a `size` is wrong, or a text is not UTF-8.
#define TREEHERD_CODE_INVALID 5
// The array for the answer is too short. The count that it needs has been written.
#define TREEHERD_CODE_TOO_SMALL 6
// The call is not allowed inside this callback.
#define TREEHERD_CODE_IN_CALLBACK 7
// The object is in use by a call that has not returned.
#define TREEHERD_CODE_BUSY 8
// The bytes are not a sound compiled tree or save, or are of a later format.
#define TREEHERD_CODE_BAD_DATA 9
// A save, a snapshot, a program or a tree does not fit what it was given to.
#define TREEHERD_CODE_MISMATCH 10
// There is no room for more strings, agents, groups, nodes or objects.
#define TREEHERD_CODE_FULL 11
// A callback that the tree needs is missing, and no frame has run; or one gave an answer that
// makes no sense, and the frame has run for the other agents.
#define TREEHERD_CODE_BAD_ANSWER 12
// A bug in Treeherd. What the call was changing can now only be destroyed.
#define TREEHERD_CODE_INTERNAL 13
// A tree read an item that its list does not have. That agent's root has been aborted, and the
// frame has run for the others. Since ABI version 2.
#define TREEHERD_CODE_NO_SUCH_ITEM 14
// A list key was given more items than it has room for. Since ABI version 2.
#define TREEHERD_CODE_TOO_MANY_ITEMS 15
// This library was built without the compiler. Since ABI version 2.
#define TREEHERD_CODE_NO_COMPILER 16
// This library was built without the live debugger. Since ABI version 2.
#define TREEHERD_CODE_NO_DEBUGGER 17
// The system refused the debugger its port. Since ABI version 2.
#define TREEHERD_CODE_CANNOT_LISTEN 18

// The host's answer for a leaf.
typedef uint32_t TreeherdStatus;
// It failed, or the condition does not hold.
#define TREEHERD_STATUS_FAILURE 0
// It succeeded, or the condition holds.
#define TREEHERD_STATUS_SUCCESS 1
// The action goes on, until the host ends it or is told to abort it.
#define TREEHERD_STATUS_RUNNING 2

// The contents of a file. A crowd owns those of a save or a recording, until it gives another of
// that sort or is destroyed.
typedef struct {
    // The first.
    const uint8_t *data;
    // How many there are.
    size_t length;
} TreeherdBytes;

// Serves a file: it sets `contents` and answers success, or answers failure if it has no such file.
// The bytes must last until the next call, or the end of the compilation.
//
// The path of an import is joined to its importer's folder, with `/` between its parts.
typedef TreeherdStatus (*TreeherdRead)(void *context, const char *path, TreeherdBytes *contents);

// The compiler's settings. Begin with `treeherd_default_compile_options()`: all zero but for `size`.
// Since ABI version 2.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Not zero to leave the source map and the documentation out.
    uint32_t strip;
    // Not zero to report warnings as errors.
    uint32_t deny_warnings;
    // 3 or 4, to read XML that has no `BTCPP_format` as that version. Zero goes by what it holds.
    uint32_t xml_version;
    // Serves the files. If it is null, they are read from disk.
    TreeherdRead read;
    // Passed to `read`.
    void *context;
    // Not zero to look on disk for the files that `read` does not have.
    uint32_t disk_fallback;
    // Zero.
    uint32_t reserved;
    // Where an XML `<include>` looks, in order, if its file is not beside the one that includes it.
    const char *const *include_folders;
    // How many they are.
    size_t include_folder_count;
} TreeherdCompileOptions;

// The memory of one run of the compiler. Since ABI version 2.
typedef struct {
    // Opaque.
    uint64_t bits;
} TreeherdCompilation;

// How much a diagnostic matters. A later release may add to these. Since ABI version 2.
typedef uint32_t TreeherdSeverity;
// There is no program.
#define TREEHERD_SEVERITY_ERROR 1
// The program runs, but probably not as its author meant.
#define TREEHERD_SEVERITY_WARNING 2

// A stretch of a source file. Lines and columns begin at 1, and a column counts Unicode characters.
// Since ABI version 2.
typedef struct {
    // The file's path. If there is no place it is empty, and the numbers are zero.
    const char *file;
    // The line of its first character.
    uint32_t line;
    // The column of that.
    uint32_t column;
    // The line on which it ends.
    uint32_t end_line;
    // The column after its last character.
    uint32_t end_column;
} TreeherdLocation;

// A place that explains a diagnostic. Since ABI version 2.
typedef struct {
    // What is there.
    const char *message;
    // Where.
    TreeherdLocation location;
} TreeherdRelated;

// An error or a warning. Since ABI version 2.
typedef struct {
    // Which.
    TreeherdSeverity severity;
    // A stable name for its kind, such as `unknown-name`.
    const char *code;
    // What is wrong, in one line.
    const char *message;
    // How to put it right; or empty.
    const char *help;
    // Where.
    TreeherdLocation location;
    // Other places that explain it.
    const TreeherdRelated *related;
    // How many they are.
    size_t related_count;
} TreeherdDiagnostic;

// What a compilation gave. Begin with `treeherd_empty_compiled()`. Since ABI version 2.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Zero.
    uint32_t reserved;
    // Owns all that the rest point to, until `treeherd_compilation_destroy`.
    TreeherdCompilation compilation;
    // The contents of the `.btc` file. After an error, `data` is null.
    TreeherdBytes bytes;
    // The errors and warnings, in the order of the source.
    const TreeherdDiagnostic *diagnostics;
    // How many they are.
    size_t diagnostic_count;
    // Every file that was given or imported, even if it could not be read: the ones to watch.
    const char *const *files;
    // How many they are.
    size_t file_count;
    // The diagnostics as `treeherd check` prints them, with their lines of source.
    const char *text;
    // Its length in bytes, without the NUL.
    size_t text_length;
} TreeherdCompiled;

// Agents that are ticked together, and can refer to each other.
typedef struct {
    // Opaque.
    uint64_t bits;
} TreeherdCrowd;

// An agent of one crowd. It goes stale when the agent is despawned.
typedef struct {
    // Its position in the crowd's columns, from 0. Slots are reused.
    uint32_t slot;
    // Tells it from the slot's other agents, and from those of other crowds. Never zero.
    uint32_t stamp;
} TreeherdAgentId;

// How large a crowd is. Begin with `treeherd_empty_census()`.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // How many agents there are.
    uint32_t agents;
    // How many slots there are: the length of a column. Despawning does not lower it.
    uint32_t slots;
    // The memory that each agent takes.
    uint32_t bytes_per_agent;
} TreeherdCensus;

// A string in one crowd's table. Zero is the empty string.
typedef uint32_t TreeherdStringId;

// Where a list's items are.
typedef struct {
    // How many values after the list itself its first item comes, in the same array.
    uint32_t offset;
    // How many items it has.
    uint32_t count;
} TreeherdList;

// A value's contents. Its type says which member holds them.
typedef union {
    // A `bool`. Any number but zero is true.
    uint32_t truth;
    // An `int`.
    int32_t int32;
    // A `float`.
    float float32;
    // A `long`.
    int64_t int64;
    // A `double`.
    double float64;
    // A `duration`.
    int64_t nanoseconds;
    // A `string`.
    TreeherdStringId string_id;
    // A `handle`. Zero is `none`.
    uint64_t handle;
    // A `vec2`, or the start of a `vec3`.
    float xy[2];
    // A value of an enum: its position in the declaration, from 0.
    uint32_t variant;
    // A list.
    TreeherdList list;
    // An `agent`. The null id is `none`. Since ABI version 2.
    TreeherdAgentId agent;
} TreeherdData;

// The type of a value. A later release may add types.
typedef uint32_t TreeherdType;
// No value has this type. In a look-up it accepts any.
#define TREEHERD_TYPE_ANY 0
// `bool`. A column has one byte for each.
#define TREEHERD_TYPE_BOOL 1
// `int`.
#define TREEHERD_TYPE_INT 2
// `float`.
#define TREEHERD_TYPE_FLOAT 3
// `long`.
#define TREEHERD_TYPE_LONG 4
// `double`.
#define TREEHERD_TYPE_DOUBLE 5
// `duration`.
#define TREEHERD_TYPE_DURATION 6
// `string`.
#define TREEHERD_TYPE_STRING 7
// `handle`.
#define TREEHERD_TYPE_HANDLE 8
// `vec2`. A column has two floats for each.
#define TREEHERD_TYPE_VEC2 9
// `vec3`. A column has three floats for each.
#define TREEHERD_TYPE_VEC3 10
// Any enum, and `tree`.
#define TREEHERD_TYPE_ENUM 11
// A list, which only an argument can be.
#define TREEHERD_TYPE_LIST 12
// `agent`. Since ABI version 2.
#define TREEHERD_TYPE_AGENT 13

// A value and its type, in 16 bytes. `treeherd_int` and its like make one.
typedef struct {
    // The contents.
    TreeherdData data;
    // The last part of a `vec3`.
    float z;
    // The type.
    TreeherdType type;
} TreeherdValue;

// A blackboard key.
typedef struct {
    // Its position in the program that gave it, in the low 16 bits. The rest stand for its name and
    // types, in any program. They may differ between releases, so do not store them.
    uint64_t bits;
} TreeherdKey;

// An action, instant or condition.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdLeaf;

// An event.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdEvent;

// A group of one crowd's agents. It goes stale when the group is removed. Since ABI version 2.
typedef struct {
    // Its position among the crowd's groups, from 0. Positions are reused.
    uint32_t index;
    // Tells it from that position's other groups, and from those of other crowds. Never zero.
    uint32_t stamp;
} TreeherdGroupId;

// A key that each group has. Since ABI version 2.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdGroupKey;

// A shared key.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdShared;

// A compiled file that has been verified.
typedef struct {
    // Opaque.
    uint64_t bits;
} TreeherdProgram;

// When a crowd's agents are ticked.
typedef uint32_t TreeherdDrive;
// Only when that could change something. The host is told just what polling would tell it.
#define TREEHERD_DRIVE_EVENTS 0
// Every frame, from the root.
#define TREEHERD_DRIVE_POLLING 1
// For events, results and timers, but not for writes alone.
#define TREEHERD_DRIVE_HYBRID 2

// A crowd's settings. Begin with `treeherd_default_options()`: all zero but for `size`.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // When agents are ticked.
    TreeherdDrive drive;
    // What each agent's random stream is derived from.
    uint64_t seed;
    // Unless zero, the host is told when a root ends, which keeps such an agent awake.
    uint32_t report_ends;
    // How many strings the crowd may have at once, other than literals. Zero means 65,536.
    uint32_t max_strings;
    // Mixed with the tree's name into the ids of agents, tickets and strings, which any crowd of
    // another tree or tag refuses. It is below 2^31. Zero means the first that no living crowd of
    // the tree has, and after a load or a restore, that of the crowd which was saved.
    uint32_t tag;
    // Zero.
    uint32_t reserved;
} TreeherdOptions;

// A tree that can be an agent's root. Since ABI version 2.
typedef struct {
    // They stand for its name, in any program. They may differ between releases, so do not store
    // them.
    uint64_t bits;
} TreeherdTree;

// A blackboard key that is a list. Since ABI version 2.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdListKey;

// One run of an action, from its start to its end.
typedef struct {
    // The agent that runs it.
    TreeherdAgentId agent;
    // Tells it from that agent's other runs.
    uint32_t serial;
} TreeherdTicket;

// Where an agent stands with one node. A later release may add states.
typedef uint32_t TreeherdNodeState;
// It is not running, and no result is recorded.
#define TREEHERD_NODE_STATE_READY 0
// It is running.
#define TREEHERD_NODE_STATE_RUNNING 1
// It last succeeded.
#define TREEHERD_NODE_STATE_SUCCEEDED 2
// It last failed.
#define TREEHERD_NODE_STATE_FAILED 3

// One node of a crowd's tree, with its subtrees inlined. Begin with `treeherd_empty_node_info()`.
// The crowd owns the texts, until its next reload or its destruction.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // The number of the node above it. The root, which is number 0, has 0.
    uint32_t parent;
    // The line where it was written, from 1; or 0 if the program is stripped.
    uint32_t line;
    // The column, likewise.
    uint32_t column;
    // The file where it was written; or empty.
    const char *file;
    // Its keyword, such as `reactive selector`; `leaf` for a leaf and `tree` for a tree.
    const char *keyword;
    // The leaf that it calls, or the tree that it is; or empty.
    const char *name;
    // The name that its author gave it; or empty.
    const char *label;
} TreeherdNodeInfo;

// A key that a packed batch writes.
typedef struct {
    // The key.
    TreeherdKey key;
    // Its type: `bool`, `int`, `float` or an enum.
    TreeherdType type;
} TreeherdPackedKey;

// A packed value. Its key's type says which member holds it.
typedef union {
    // A `bool`. Any number but zero is true.
    uint32_t truth;
    // An `int`.
    int32_t int32;
    // A `float`.
    float float32;
    // A value of an enum: its position in the declaration, from 0.
    uint32_t variant;
} TreeherdWord;

// One write of a packed batch, in 16 bytes.
typedef struct {
    // Whose key.
    TreeherdAgentId agent;
    // Which key: its position in the batch's `keys`.
    uint32_t key;
    // Its new value.
    TreeherdWord value;
} TreeherdPackedWrite;

// How much a crowd records. When either bound is reached the oldest frames are forgotten.
// Begin with `treeherd_default_record_options()`: all zero but for `size`.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // How many frames are kept. Zero means 10,000.
    uint32_t frames;
    // The memory for what one chosen agent did. Zero means 4 MiB.
    uint64_t bytes_per_agent;
    // The number of the next frame, to go by the game's own numbers. Zero means 1.
    uint64_t first_frame;
    // Not zero to count each node's visits and each cause's wake-ups for the whole crowd. Frames then
    // take several times as long. Since ABI version 2.
    uint32_t count_crowd;
    // Zero.
    uint32_t reserved;
} TreeherdRecordOptions;

// The end of one action, in a batch.
typedef struct {
    // The ticket that it started with.
    TreeherdTicket ticket;
    // Success or failure.
    TreeherdStatus status;
    // Where its values begin in the batch's `outs`.
    uint32_t first_out;
    // How many it has.
    uint32_t out_count;
} TreeherdFinish;

// A value for an `out` parameter.
typedef struct {
    // The value.
    TreeherdValue value;
    // The parameter's position among all of its leaf's, from 0.
    uint32_t index;
} TreeherdOut;

// A copy of a crowd's state, for rollback.
typedef struct {
    // Opaque.
    uint64_t bits;
} TreeherdSnapshot;

// What a load or a reload did. Begin with `treeherd_empty_report()`. The crowd owns what this
// points to, until its next load or reload or its destruction.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // 1 if nothing was reset or dropped; else 0.
    uint32_t is_lossless;
    // A line for each thing that was not simply kept, with its position. Null after a failure.
    const char *text;
    // The agents that `treeherd_load_agents` added, in the order that they were saved in.
    const TreeherdAgentId *agents;
    // How many they are.
    size_t agent_count;
} TreeherdReport;

// One write of a batch.
typedef struct {
    // Whose key.
    TreeherdAgentId agent;
    // Which key.
    TreeherdKey key;
    // Its new value.
    TreeherdValue value;
} TreeherdWrite;

// How a root ended, or that an edit has ended a node. A later release may add ways.
typedef uint16_t TreeherdEnding;
// This is about neither.
#define TREEHERD_ENDING_NONE 0
// It succeeded.
#define TREEHERD_ENDING_SUCCESS 1
// It failed.
#define TREEHERD_ENDING_FAILURE 2
// It has failed in a frame with a `skip`.
#define TREEHERD_ENDING_SKIPPED 3
// The call is for a node that an edit has removed. From `treeherd_list_running`, it is of an action
// with blank arguments, which the next frame aborts. Since ABI version 2.
#define TREEHERD_ENDING_REMOVED 4

// A value that lives in the host.
typedef struct {
    // As a `TreeherdKey`'s.
    uint64_t bits;
} TreeherdProperty;

// What a callback is told, valid until it returns. Fields that do not apply are zero.
typedef struct {
    // The size of this struct, as the library has it.
    uint32_t size;
    // Which range of the frame this is. Calls in one range never overlap.
    uint32_t range;
    // The crowd.
    TreeherdCrowd crowd;
    // The agent, and for an action the rest of its ticket.
    TreeherdTicket ticket;
    // For `root_ended`: how. For a leaf: whether an edit has removed its node.
    TreeherdEnding ending;
    // The leaf.
    TreeherdLeaf leaf;
    // The property.
    TreeherdProperty property;
    // For `key_changed`: which. A list is told by `treeherd_is_list_key`.
    TreeherdKey key;
    // For `update`: the agent's nanoseconds since the action's last call.
    int64_t elapsed;
    // One for each parameter, in declared order. For an `out` parameter, its key's value or items.
    const TreeherdValue *args;
    // How many they are. An abort, a suspend and a resume have none.
    size_t arg_count;
    // For `tree_changed`: the new tree. Since ABI version 2.
    TreeherdTree tree;
} TreeherdCall;

// A callback that answers.
typedef TreeherdStatus (*TreeherdAsk)(void *context, const TreeherdCall *call);

// A callback that is only told.
typedef void (*TreeherdTell)(void *context, const TreeherdCall *call);

// The ranges of one frame, while `run_ranges` has them.
typedef struct {
    // Opaque.
    uint64_t bits;
} TreeherdJob;

// The game's callbacks. Begin with `treeherd_default_host()`: all zero but for `size`.
//
// Where one is null, the call is listed in the frame: an action then runs, and an instant succeeds.
// Conditions and properties cannot wait, so no frame is run for a tree that uses them without
// their callbacks. Nor can an instant with an `out` parameter, which is then not served.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Above 1, a frame with enough to do is split into at most so many ranges, for `run_ranges`.
    // Callbacks are then called on the threads that run those.
    uint32_t max_ranges;
    // Passed to every callback.
    void *context;
    // An action is entered. Keep its ticket to finish it later.
    TreeherdAsk start;
    // An `updates` action is ticked again.
    TreeherdAsk update;
    // An unfinished action is no longer wanted.
    TreeherdTell abort;
    // The agent of an unfinished action is suspended.
    TreeherdTell suspend;
    // The agent of an unfinished action is resumed.
    TreeherdTell resume;
    // An instant is called. It answers success or failure.
    TreeherdAsk instant;
    // A condition is asked. It answers success or failure.
    TreeherdAsk condition;
    // A property is read. `value` arrives with the property's type, and the callback writes its data.
    // If it leaves that alone, the property is not served.
    void (*get_property)(void *context, const TreeherdCall *call, TreeherdValue *value);
    // A property is written. The one argument is its value.
    TreeherdTell set_property;
    // A `set` node has given a blackboard key another value. This lets a host copy keys out
    // without looking at every agent.
    TreeherdTell key_changed;
    // An agent's root has ended, in a crowd with `report_ends`.
    TreeherdTell root_ended;
    // Calls `treeherd_run_range` for each range below `count`, on any threads, and waits for them.
    void (*run_ranges)(void *context, TreeherdJob job, uint32_t count);
    // A `become` has aborted an agent's root, and it runs another tree from the next frame.
    // Since ABI version 2.
    TreeherdTell tree_changed;
} TreeherdHost;

// What a notice tells of. A later release may add kinds: pass over those that you do not know.
typedef uint16_t TreeherdNoticeKind;
// An action has started, and is running.
#define TREEHERD_NOTICE_KIND_START 1
// An action has been aborted.
#define TREEHERD_NOTICE_KIND_ABORT 2
// An `updates` action was ticked again. The time since its last call is the value just before
// its arguments.
#define TREEHERD_NOTICE_KIND_UPDATE 3
// An action's agent has been suspended.
#define TREEHERD_NOTICE_KIND_SUSPEND 4
// An action's agent has been resumed.
#define TREEHERD_NOTICE_KIND_RESUME 5
// An instant was called, and taken to succeed.
#define TREEHERD_NOTICE_KIND_INSTANT 6
// An agent's root has ended, in a crowd with `report_ends`.
#define TREEHERD_NOTICE_KIND_ROOT_ENDED 7

// A call that the host had no callback for, in 32 bytes. Fields that do not apply are zero.
typedef struct {
    // The agent, and for an action the rest of its ticket.
    TreeherdTicket ticket;
    // What happened.
    TreeherdNoticeKind kind;
    // For a root's end: how. For a leaf: whether an edit has removed its node.
    TreeherdEnding ending;
    // The leaf.
    TreeherdLeaf leaf;
    // Where its arguments begin in the frame's `values`.
    uint32_t first_arg;
    // How many it has: one for each parameter, or none for an abort, a suspend or a resume.
    uint32_t arg_count;
} TreeherdNotice;

// A call of `key_changed` that the host had no callback for.
typedef struct {
    // Whose key.
    TreeherdAgentId agent;
    // Which key. A list is told by `treeherd_is_list_key`.
    TreeherdKey key;
} TreeherdKeyChange;

// A call of `tree_changed` that the host had no callback for. Since ABI version 2.
typedef struct {
    // Who has reached a `become`.
    TreeherdAgentId agent;
    // The tree that it runs from the next frame.
    TreeherdTree tree;
} TreeherdTreeChange;

// What a frame did. Begin with `treeherd_empty_frame()`. The crowd owns the arrays, until its next
// `treeherd_tick` or `treeherd_list_running` or its destruction.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Zero.
    uint32_t reserved;
    // The agents that were ticked.
    uint64_t ticks;
    // The nodes that were evaluated.
    uint64_t visits;
    // The actions that were started.
    uint64_t starts;
    // The agents that the budget kept for a later frame.
    uint64_t waiting;
    // Starts, aborts and the rest: agent after agent in slot order, and each agent's in the order
    // that they happened.
    const TreeherdNotice *notices;
    // How many they are.
    size_t notice_count;
    // The notices' arguments, and the items of their lists.
    const TreeherdValue *values;
    // How many they are.
    size_t value_count;
    // The keys that `set` nodes gave other values, once for each time, in the notices' order.
    const TreeherdKeyChange *key_changes;
    // How many they are.
    size_t key_change_count;
    // The tests that were made to find out whom to wake: one for a guard's comparison for one
    // agent. Since ABI version 2.
    uint64_t tests;
    // How many of those tests had a new answer. Since ABI version 2.
    uint64_t flips;
    // The events whose fields have been lost since the last frame, because 1,024 of their kind were
    // already waiting for the agent. Since ABI version 2.
    uint64_t dropped_events;
    // The agents that have reached a `become`, in slot order. Each did so after all of its notices.
    // Since ABI version 2.
    const TreeherdTreeChange *tree_changes;
    // How many they are. Since ABI version 2.
    size_t tree_change_count;
} TreeherdFrame;

// What the viewer asks of the game's next frame. The game is free to ignore it. Since ABI version 2.
typedef uint32_t TreeherdPace;
// To run it, as usual.
#define TREEHERD_PACE_RUN 0
// To run it, though the game is paused.
#define TREEHERD_PACE_STEP 1
// Not to run it, but to go on calling `treeherd_live_update`.
#define TREEHERD_PACE_PAUSE 2

// A key that the viewer has written. Since ABI version 2.
typedef struct {
    // Whose it is, or a member of whose group. It is null for a shared key.
    TreeherdAgentId agent;
    // The key's name.
    const char *name;
} TreeherdWrittenKey;

// What the debugger tells the game. Begin with `treeherd_empty_live_update()`. Since ABI version 2.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Whether the next frame should run.
    TreeherdPace pace;
    // The agent that has just hit a breakpoint, or null.
    TreeherdAgentId hit;
    // The actions that the viewer has just ended. No abort follows, so stop the game's side of
    // each. The crowd owns these until its next update.
    const TreeherdFinish *forced;
    // How many they are.
    size_t forced_count;
    // The keys that the viewer has just written. A game that keeps its own copy of one should read
    // it again. The crowd owns these until its next update.
    const TreeherdWrittenKey *written;
    // How many they are.
    size_t written_count;
} TreeherdLiveUpdate;

// The debugger's settings. Begin with `treeherd_default_live_options()`: all zero but for `size`.
// Since ABI version 2.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Not zero to keep a bare `treeherd live` from finding the game.
    uint32_t unlisted;
    // What `treeherd live` calls the game. Null means the executable's name.
    const char *name;
    // Where to listen, such as `127.0.0.1:4400`. Null means any free port of `127.0.0.1`.
    const char *listen;
} TreeherdLiveOptions;

// What a parameter's argument is.
typedef uint32_t TreeherdPassing;
// A value. An event's field is always one.
#define TREEHERD_PASSING_VALUE 0
// A key that the host may write.
#define TREEHERD_PASSING_OUT 1
// A list.
#define TREEHERD_PASSING_LIST 2
// A list key that the host may write. Since ABI version 2.
#define TREEHERD_PASSING_OUT_LIST 3

// A leaf's parameter, or an event's field.
typedef struct {
    // Its name.
    const char *name;
    // Its type, or that of its items.
    TreeherdType type;
    // What its argument is.
    TreeherdPassing passing;
} TreeherdParam;

// What a key holds of its type. A later release may add shapes. Since ABI version 2.
typedef uint32_t TreeherdKeyShape;
// One value.
#define TREEHERD_KEY_SHAPE_SINGLE 0
// A `duration` that counts down to zero. The host reads and writes what is left.
#define TREEHERD_KEY_SHAPE_TIMER 1
// Up to a number of values.
#define TREEHERD_KEY_SHAPE_LIST 2

// How a key is declared. Begin with `treeherd_empty_key_info()`. Since ABI version 2.
typedef struct {
    // The size of this struct.
    uint32_t size;
    // Its type, or that of its items. A timer's is `duration`.
    TreeherdType type;
    // What it holds of that type.
    TreeherdKeyShape shape;
    // For a list, the most items that it can have; else zero.
    uint32_t capacity;
} TreeherdKeyInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `TREEHERD_ABI_VERSION`. It has all that a header of that number or less declares.
uint32_t treeherd_abi_version(void);

// Why this thread's latest failing call failed, in UTF-8; empty if none has. The text is valid
// until this thread's next failure.
const char *treeherd_last_error(void);

// Compiles the files at `paths`, and all that they import, as one program. A file's extension says
// what it is written in. `options` may be null.
//
// A mistake in a tree is no failure of this call: `compiled` then has diagnostics and no bytes.
// Either way, destroy its `compilation`. A library without the compiler returns
// `TREEHERD_CODE_NO_COMPILER`. Since ABI version 2.
TreeherdCode treeherd_compile(const char *const *paths,
                              size_t count,
                              const TreeherdCompileOptions *options,
                              TreeherdCompiled *compiled);

// Frees all that a `TreeherdCompiled` points to. Since ABI version 2.
TreeherdCode treeherd_compilation_destroy(TreeherdCompilation compilation);

// Adds an agent with every key at its default. Its root is entered in the next frame.
TreeherdCode treeherd_spawn(TreeherdCrowd crowd, TreeherdAgentId *agent);

// Does `treeherd_spawn` for `count` agents, faster. If there is no room for all, none is added.
TreeherdCode treeherd_spawn_many(TreeherdCrowd crowd, TreeherdAgentId *agents, size_t count);

// Makes room for `count` more agents.
TreeherdCode treeherd_reserve(TreeherdCrowd crowd, size_t count);

// Removes an agent. Its id is stale at once, and its actions are aborted in the next frame.
//
// In a leaf's callback it waits for the frame's end.
TreeherdCode treeherd_despawn(TreeherdCrowd crowd, TreeherdAgentId agent);

// Says whether `agent` is one of this crowd's, and not despawned.
TreeherdCode treeherd_contains(TreeherdCrowd crowd, TreeherdAgentId agent, bool *is_there);

// Lists every agent, in slot order.
TreeherdCode treeherd_agents(TreeherdCrowd crowd,
                             TreeherdAgentId *agents,
                             size_t capacity,
                             size_t *count);

// Counts a crowd's agents and slots.
TreeherdCode treeherd_census(TreeherdCrowd crowd, TreeherdCensus *census);

// Lists the agents that hold a place at `thing`, in slot order. It is an agent, a handle, or a value
// of the enum `enum_name`, which may otherwise be null. Since ABI version 2.
TreeherdCode treeherd_holders(TreeherdCrowd crowd,
                              TreeherdValue thing,
                              const char *enum_name,
                              TreeherdAgentId *agents,
                              size_t capacity,
                              size_t *count);

// Lists the agents that wait for a place at `thing`, the next to get one first. The arguments are
// those of `treeherd_holders`. Since ABI version 2.
TreeherdCode treeherd_waiters(TreeherdCrowd crowd,
                              TreeherdValue thing,
                              const char *enum_name,
                              TreeherdAgentId *agents,
                              size_t capacity,
                              size_t *count);

// Writes `key` for every agent, from a packed array with a value of its type for each slot.
//
// The items are as in `TreeherdData`, but a `bool` is one byte and a `vec3` three floats.
TreeherdCode treeherd_set_column(TreeherdCrowd crowd,
                                 TreeherdKey key,
                                 TreeherdType type,
                                 const void *values,
                                 size_t count);

// Reads `key` into an array such as `treeherd_set_column` takes. A vacant slot gives any value.
TreeherdCode treeherd_read_column(TreeherdCrowd crowd,
                                  TreeherdKey key,
                                  TreeherdType type,
                                  void *values,
                                  size_t count);

// Stops an agent's clock and ticks from the next frame on. It keeps what arrives meanwhile.
TreeherdCode treeherd_suspend(TreeherdCrowd crowd, TreeherdAgentId agent);

// Undoes `treeherd_suspend`.
TreeherdCode treeherd_resume(TreeherdCrowd crowd, TreeherdAgentId agent);

// Aborts an agent's root in the next frame. Its keys and waiting events are kept.
TreeherdCode treeherd_restart(TreeherdCrowd crowd, TreeherdAgentId agent);

// Has an agent ticked at most once in each interval. Zero means every frame.
TreeherdCode treeherd_set_interval(TreeherdCrowd crowd, TreeherdAgentId agent, int64_t nanoseconds);

// Gives an agent its tree's interval again.
TreeherdCode treeherd_clear_interval(TreeherdCrowd crowd, TreeherdAgentId agent);

// Restarts an agent's random stream.
TreeherdCode treeherd_seed(TreeherdCrowd crowd, TreeherdAgentId agent, uint64_t seed);

// Has an agent ask a `cached` condition again the next time that it needs the answer.
TreeherdCode treeherd_invalidate(TreeherdCrowd crowd,
                                 TreeherdAgentId agent,
                                 TreeherdLeaf condition);

// Does `treeherd_invalidate` for every agent.
TreeherdCode treeherd_invalidate_all(TreeherdCrowd crowd, TreeherdLeaf condition);

// Caps the agents that one frame ticks; the others take their turns later. Zero lifts the cap.
TreeherdCode treeherd_set_budget(TreeherdCrowd crowd, size_t ticks);

// Sends an event to an agent, for its next tick, with a value for each field.
//
// In a leaf's callback it waits for the frame's end, and is dropped if the agent is gone by then.
TreeherdCode treeherd_send(TreeherdCrowd crowd,
                           TreeherdAgentId agent,
                           TreeherdEvent event,
                           const TreeherdValue *fields,
                           size_t count);

// Sends an event to each member of a group. In a leaf's callback it waits for the frame's end.
// Since ABI version 2.
TreeherdCode treeherd_send_to_group(TreeherdCrowd crowd,
                                    TreeherdGroupId group,
                                    TreeherdEvent event,
                                    const TreeherdValue *fields,
                                    size_t count);

// Sends an event to every agent. In a leaf's callback it waits for the frame's end.
TreeherdCode treeherd_broadcast(TreeherdCrowd crowd,
                                TreeherdEvent event,
                                const TreeherdValue *fields,
                                size_t count);

// Sends an event to `count` agents. `fields` has `fields_each` values for each of them in turn.
// A send that is refused does not stop the others; the message names the first.
TreeherdCode treeherd_send_many(TreeherdCrowd crowd,
                                TreeherdEvent event,
                                const TreeherdAgentId *agents,
                                size_t count,
                                const TreeherdValue *fields,
                                size_t fields_each);

// Adds a group with no members, and every key at its default. Since ABI version 2.
TreeherdCode treeherd_add_group(TreeherdCrowd crowd, TreeherdGroupId *group);

// Removes a group, which leaves its members in none. Its id is stale at once. Since ABI version 2.
TreeherdCode treeherd_remove_group(TreeherdCrowd crowd, TreeherdGroupId group);

// Lists every group. Since ABI version 2.
TreeherdCode treeherd_groups(TreeherdCrowd crowd,
                             TreeherdGroupId *groups,
                             size_t capacity,
                             size_t *count);

// Moves an agent to a group, or with the null id out of any. Since ABI version 2.
TreeherdCode treeherd_set_group(TreeherdCrowd crowd, TreeherdAgentId agent, TreeherdGroupId group);

// Gives an agent's group, or the null id. A leaf's callback can ask for its own agent's.
// Since ABI version 2.
TreeherdCode treeherd_group_of(TreeherdCrowd crowd, TreeherdAgentId agent, TreeherdGroupId *group);

// Lists a group's agents, in slot order. Since ABI version 2.
TreeherdCode treeherd_members(TreeherdCrowd crowd,
                              TreeherdGroupId group,
                              TreeherdAgentId *agents,
                              size_t capacity,
                              size_t *count);

// Reads a group's key. A leaf's callback can read its own agent's group's, as it was when the frame
// began. Since ABI version 2.
TreeherdCode treeherd_get_group_key(TreeherdCrowd crowd,
                                    TreeherdGroupId group,
                                    TreeherdGroupKey key,
                                    TreeherdValue *value);

// Writes a group's key. A leaf's callback can write its own agent's group's, which waits for the
// frame's end. Since ABI version 2.
TreeherdCode treeherd_set_group_key(TreeherdCrowd crowd,
                                    TreeherdGroupId group,
                                    TreeherdGroupKey key,
                                    TreeherdValue value);

// Reads an agent's key. A leaf's callback can read its own agent's.
TreeherdCode treeherd_get(TreeherdCrowd crowd,
                          TreeherdAgentId agent,
                          TreeherdKey key,
                          TreeherdValue *value);

// Writes an agent's key. A leaf's callback can write its own agent's, which changes at once.
TreeherdCode treeherd_set(TreeherdCrowd crowd,
                          TreeherdAgentId agent,
                          TreeherdKey key,
                          TreeherdValue value);

// Reads a shared key. In a leaf's callback it has the value that it had when the frame began.
TreeherdCode treeherd_get_shared(TreeherdCrowd crowd, TreeherdShared key, TreeherdValue *value);

// Writes a shared key. In a leaf's callback it waits for the frame's end.
TreeherdCode treeherd_set_shared(TreeherdCrowd crowd, TreeherdShared key, TreeherdValue value);

// Only in a leaf's callback: writes the key that was given for its `out` parameter at `index`.
TreeherdCode treeherd_set_out(TreeherdCrowd crowd, uint32_t index, TreeherdValue value);

// Makes an empty crowd. A null `tree` means the program's first, and null `options` the defaults.
TreeherdCode treeherd_crowd_create(TreeherdProgram program,
                                   const char *tree,
                                   const TreeherdOptions *options,
                                   TreeherdCrowd *crowd);

// Makes an empty crowd whose agents can run any of `trees`, and whatever those can `become`.
// `treeherd_spawn` uses the first. Since ABI version 2.
TreeherdCode treeherd_crowd_create_with_trees(TreeherdProgram program,
                                              const TreeherdTree *trees,
                                              size_t count,
                                              const TreeherdOptions *options,
                                              TreeherdCrowd *crowd);

// Destroys a crowd. The host is not told of the actions that were running.
TreeherdCode treeherd_crowd_destroy(TreeherdCrowd crowd);

// Copies out the items of an agent's list key. A leaf's callback can read its own agent's.
// Since ABI version 2.
TreeherdCode treeherd_get_list(TreeherdCrowd crowd,
                               TreeherdAgentId agent,
                               TreeherdListKey key,
                               TreeherdValue *items,
                               size_t capacity,
                               size_t *count);

// Replaces the items of an agent's list key, or changes nothing if any is refused. A leaf's
// callback can write its own agent's, which changes at once. Since ABI version 2.
TreeherdCode treeherd_set_list(TreeherdCrowd crowd,
                               TreeherdAgentId agent,
                               TreeherdListKey key,
                               const TreeherdValue *items,
                               size_t count);

// Only in a leaf's callback: replaces the items of the key that was given for its `out list`
// parameter at `index`. Since ABI version 2.
TreeherdCode treeherd_set_out_list(TreeherdCrowd crowd,
                                   uint32_t index,
                                   const TreeherdValue *items,
                                   size_t count);

// Does what `treeherd_set_out_list` does, between frames, for the action that has `ticket`. Call it
// before finishing the action: a ticket whose action has ended is no error, and does nothing.
// Since ABI version 2.
TreeherdCode treeherd_set_out_list_for(TreeherdCrowd crowd,
                                       TreeherdTicket ticket,
                                       uint32_t index,
                                       const TreeherdValue *items,
                                       size_t count);

// Lists where an agent stands with each node of its tree, by number. A node comes before its
// children.
//
// A result is recorded for the root, for an action that the host has finished but the tree has not
// yet read, and for the ended children of a running node that is not shuffled.
TreeherdCode treeherd_node_states(TreeherdCrowd crowd,
                                  TreeherdAgentId agent,
                                  TreeherdNodeState *states,
                                  size_t capacity,
                                  size_t *count);

// Describes the node of that number in a crowd's first tree.
TreeherdCode treeherd_node_info(TreeherdCrowd crowd, uint32_t node, TreeherdNodeInfo *info);

// Describes the node of that number in any tree of a crowd's program. Since ABI version 2.
TreeherdCode treeherd_tree_node_info(TreeherdCrowd crowd,
                                     TreeherdTree tree,
                                     uint32_t node,
                                     TreeherdNodeInfo *info);

// Does what `treeherd_set_many` does, faster: each key and its type are given once, in `keys`.
// If one of those is null or not of its type, nothing is written.
TreeherdCode treeherd_set_packed(TreeherdCrowd crowd,
                                 const TreeherdPackedKey *keys,
                                 size_t key_count,
                                 const TreeherdPackedWrite *writes,
                                 size_t count);

// Begins a new recording. It keeps all that happens to the agents of `treeherd_record_agent`.
// `options` may be null.
TreeherdCode treeherd_start_recording(TreeherdCrowd crowd, const TreeherdRecordOptions *options);

// Records, from now on, what happens in an agent's slot. If the crowd is not recording, it begins
// to, with the default options.
TreeherdCode treeherd_record_agent(TreeherdCrowd crowd, TreeherdAgentId agent);

// Gives the frames that have been recorded, as a file for `treeherd why` and `treeherd view`. The
// crowd goes on recording.
TreeherdCode treeherd_recording(TreeherdCrowd crowd, TreeherdBytes *recording);

// Drops the recording, and has the crowd run at full speed again.
TreeherdCode treeherd_stop_recording(TreeherdCrowd crowd);

// Ends an action with success or failure. The host is then not told to abort it. A ticket whose
// action has already ended is no error, and does nothing.
//
// In a leaf's callback it waits for the frame's end.
TreeherdCode treeherd_finish(TreeherdCrowd crowd, TreeherdTicket ticket, TreeherdStatus status);

// Ends many actions, and writes their `out` parameters. Unless it is null, `finished` gets the
// number that had not already ended. One that is refused does not stop the others; the message
// names the first.
TreeherdCode treeherd_finish_many(TreeherdCrowd crowd,
                                  const TreeherdFinish *results,
                                  size_t count,
                                  const TreeherdOut *outs,
                                  size_t out_count,
                                  size_t *finished);

// Lists the unfinished runs of an action, in slot order. It looks at every agent.
TreeherdCode treeherd_running(TreeherdCrowd crowd,
                              TreeherdLeaf action,
                              TreeherdTicket *tickets,
                              size_t capacity,
                              size_t *count);

// Makes an empty snapshot. Reuse one: once it is large enough, neither direction allocates.
TreeherdCode treeherd_snapshot_create(TreeherdSnapshot *snapshot);

// Destroys a snapshot.
TreeherdCode treeherd_snapshot_destroy(TreeherdSnapshot snapshot);

// Copies a crowd's whole state to a snapshot.
TreeherdCode treeherd_snapshot(TreeherdCrowd crowd, TreeherdSnapshot snapshot);

// Puts a crowd back as it was, with its ids and tickets. The host is not told, and rolls its own
// state back too. The snapshot must be of a crowd with the same program, tree and options.
TreeherdCode treeherd_restore(TreeherdCrowd crowd, TreeherdSnapshot snapshot);

// Hashes a crowd's logical state, for lockstep games to compare. It reads every agent.
TreeherdCode treeherd_state_hash(TreeherdCrowd crowd, uint64_t *hash);

// Saves a whole crowd, as bytes that any later release can load, even under an edited tree.
TreeherdCode treeherd_save(TreeherdCrowd crowd, TreeherdBytes *save);

// Saves some agents, which stay in the crowd.
TreeherdCode treeherd_save_agents(TreeherdCrowd crowd,
                                  const TreeherdAgentId *agents,
                                  size_t count,
                                  TreeherdBytes *save);

// Replaces a crowd's state with that of `treeherd_save`. Ids and tickets are as they were, unless
// this crowd was given another tag. The host is not told: see `treeherd_list_running`.
// `report` may be null.
TreeherdCode treeherd_load(TreeherdCrowd crowd,
                           const void *bytes,
                           size_t length,
                           TreeherdReport *report);

// Adds the agents of `treeherd_save_agents`, with new ids and tickets. `report` may be null.
TreeherdCode treeherd_load_agents(TreeherdCrowd crowd,
                                  const void *bytes,
                                  size_t length,
                                  TreeherdReport *report);

// Moves a crowd to the trees of the same names in `program`. What still exists keeps running, and
// its ids stay valid. `report` may be null.
TreeherdCode treeherd_reload(TreeherdCrowd crowd, TreeherdProgram program, TreeherdReport *report);

// Gives the id of `length` bytes of UTF-8, which are added to the crowd's table if they are new.
// The host holds the string until it has released it as often as it has interned it.
TreeherdCode treeherd_intern(TreeherdCrowd crowd,
                             const char *text,
                             size_t length,
                             TreeherdStringId *id);

// Undoes one `treeherd_intern`. The string lives on while a key or an event holds it, and the
// program's own always stay.
TreeherdCode treeherd_release(TreeherdCrowd crowd, TreeherdStringId id);

// Copies out the text of a string, in a leaf's callback too. `count` includes the NUL.
TreeherdCode treeherd_text(TreeherdCrowd crowd,
                           TreeherdStringId id,
                           char *text,
                           size_t capacity,
                           size_t *count);

// Lets a crowd's agents run another tree of its program, and whatever that can `become`. It costs
// what a reload does. Since ABI version 2.
TreeherdCode treeherd_add_tree(TreeherdCrowd crowd, TreeherdTree tree);

// Lists the trees that a crowd's agents can run, those that it was made with first.
// Since ABI version 2.
TreeherdCode treeherd_trees(TreeherdCrowd crowd,
                            TreeherdTree *trees,
                            size_t capacity,
                            size_t *count);

// Does `treeherd_spawn` for one of the crowd's trees. Since ABI version 2.
TreeherdCode treeherd_spawn_as(TreeherdCrowd crowd, TreeherdTree tree, TreeherdAgentId *agent);

// Does `treeherd_spawn_many` for one of the crowd's trees. Since ABI version 2.
TreeherdCode treeherd_spawn_many_as(TreeherdCrowd crowd,
                                    TreeherdTree tree,
                                    TreeherdAgentId *agents,
                                    size_t count);

// Aborts an agent's root in the next frame, and enters that of another of the crowd's trees. It
// keeps its id, keys, events and group. `tree_changed` is not called.
//
// In a leaf's callback it waits for the frame's end. Since ABI version 2.
TreeherdCode treeherd_set_tree(TreeherdCrowd crowd, TreeherdAgentId agent, TreeherdTree tree);

// Says which tree an agent runs in its next tick. A leaf's callback can ask for its own agent's.
// Since ABI version 2.
TreeherdCode treeherd_tree_of(TreeherdCrowd crowd, TreeherdAgentId agent, TreeherdTree *tree);

// Makes many writes, in order, much faster than `treeherd_set` would. A write that is refused does
// not stop the others; the message names the first.
TreeherdCode treeherd_set_many(TreeherdCrowd crowd, const TreeherdWrite *writes, size_t count);

// Runs a frame: advances the clock, and ticks the agents that need it.
//
// What `host` has no callback for is listed in `frame`. Either may be null. If the frame does not
// run, `frame` is left empty.
TreeherdCode treeherd_tick(TreeherdCrowd crowd,
                           int64_t nanoseconds,
                           const TreeherdHost *host,
                           TreeherdFrame *frame);

// Shows each unfinished action of `agents` as a start, with its arguments as they now are, for a
// host to catch up after a load; and then as suspended, if its agent is. Those that the next frame
// aborts are shown too: a despawned agent's, and with blank arguments those that an edit removed.
// Nothing is started, answers are ignored, and other stale ids are passed over.
// `host` and `frame` are as for `treeherd_tick`.
TreeherdCode treeherd_list_running(TreeherdCrowd crowd,
                                   const TreeherdAgentId *agents,
                                   size_t count,
                                   const TreeherdHost *host,
                                   TreeherdFrame *frame);

// Ticks one range of a frame, on any thread. Only valid until `run_ranges` returns; a range that
// has not been begun by then is ticked by `treeherd_tick` itself.
TreeherdCode treeherd_run_range(TreeherdJob job, uint32_t range);

// Shows a crowd to `treeherd live` under `name`, and applies the viewer's commands to it. Call it
// for each crowd before each frame, also while paused. It starts the debugger if none is running,
// and never waits for the viewer. `update` may be null.
//
// A library without the debugger returns `TREEHERD_CODE_NO_DEBUGGER`. Since ABI version 2.
TreeherdCode treeherd_live_update(TreeherdCrowd crowd,
                                  const char *name,
                                  TreeherdLiveUpdate *update);

// Has the viewer show an agent of the crowd called `name`, as after a click on it. It does nothing
// if no debugger is running. Since ABI version 2.
TreeherdCode treeherd_live_pick(TreeherdCrowd crowd, const char *name, TreeherdAgentId agent);

// Starts the debugger with settings of the game's own, after stopping any that is running.
// `options` may be null. Since ABI version 2.
TreeherdCode treeherd_live_start(const TreeherdLiveOptions *options);

// Lists the text to give `treeherd live`, with its NUL. It has the token in it. Since ABI version 2.
TreeherdCode treeherd_live_address(char *address,
                                   size_t capacity,
                                   size_t *count);

// Stops the debugger, if one is running, and ends its thread. Call this before the library is
// unloaded. Since ABI version 2.
TreeherdCode treeherd_live_stop(void);

// Verifies and loads a `.btc` file. The bytes need no alignment, and are not kept.
TreeherdCode treeherd_program_load(const void *bytes, size_t length, TreeherdProgram *program);

// Destroys a program. Its crowds keep a share of it, and its keys and the like stay valid.
TreeherdCode treeherd_program_destroy(TreeherdProgram program);

// Checks that the leaf `name` has just these parameters, in this order.
TreeherdCode treeherd_expect_params(TreeherdProgram program,
                                    const char *name,
                                    const TreeherdParam *params,
                                    size_t count);

// Checks that the event `name` has just these fields, in this order.
TreeherdCode treeherd_expect_fields(TreeherdProgram program,
                                    const char *name,
                                    const TreeherdParam *fields,
                                    size_t count);

// Checks that the enum `name` has just these variants, in this order.
TreeherdCode treeherd_expect_variants(TreeherdProgram program,
                                      const char *name,
                                      const char *const *variants,
                                      size_t count);

// Checks that the key or property `name`, or each of its items, is of the enum `enum_name`.
// Since ABI version 2.
TreeherdCode treeherd_expect_enum(TreeherdProgram program, const char *name, const char *enum_name);

// Checks that bindings which were generated from `original` can serve `program`: it has their keys
// and events, and they have its leaves and properties. Variants may be in another order, so such
// bindings look them up by name. Since ABI version 2.
TreeherdCode treeherd_expect_bindings(TreeherdProgram program, TreeherdProgram original);

// Finds a blackboard key of that type. A tree's private key is named as in `Guard.stop`.
// A timer is of type `duration`, and a list has `treeherd_find_list_key`.
TreeherdCode treeherd_find_key(TreeherdProgram program,
                               const char *name,
                               TreeherdType type,
                               TreeherdKey *id);

// Finds a list key whose items are of that type. Since ABI version 2.
TreeherdCode treeherd_find_list_key(TreeherdProgram program,
                                    const char *name,
                                    TreeherdType type,
                                    TreeherdListKey *id);

// Finds a shared key of that type.
TreeherdCode treeherd_find_shared(TreeherdProgram program,
                                  const char *name,
                                  TreeherdType type,
                                  TreeherdShared *id);

// Finds a group key of that type. Since ABI version 2.
TreeherdCode treeherd_find_group_key(TreeherdProgram program,
                                     const char *name,
                                     TreeherdType type,
                                     TreeherdGroupKey *id);

// Finds a property of that type.
TreeherdCode treeherd_find_property(TreeherdProgram program,
                                    const char *name,
                                    TreeherdType type,
                                    TreeherdProperty *id);

// Finds an event.
TreeherdCode treeherd_find_event(TreeherdProgram program, const char *name, TreeherdEvent *id);

// Finds an action, instant or condition.
TreeherdCode treeherd_find_leaf(TreeherdProgram program, const char *name, TreeherdLeaf *id);

// Finds a tree that can be an agent's root. Since ABI version 2.
TreeherdCode treeherd_find_tree(TreeherdProgram program, const char *name, TreeherdTree *id);

// Finds the position of `variant` in the enum `name`. A reload can change it. The type `tree` is an
// enum of that name, whose variants are `none` and the trees that `run` can run.
TreeherdCode treeherd_find_variant(TreeherdProgram program,
                                   const char *name,
                                   const char *variant,
                                   uint32_t *id);

// Lists a program's actions, instants and conditions, in the order of their positions.
TreeherdCode treeherd_leaves(TreeherdProgram program,
                             TreeherdLeaf *leaves,
                             size_t capacity,
                             size_t *count);

// Copies out a leaf's name. `count` includes the NUL.
TreeherdCode treeherd_leaf_name(TreeherdProgram program,
                                TreeherdLeaf leaf,
                                char *name,
                                size_t capacity,
                                size_t *count);

// Copies out a tree's name. `count` includes the NUL. Since ABI version 2.
TreeherdCode treeherd_tree_name(TreeherdProgram program,
                                TreeherdTree tree,
                                char *name,
                                size_t capacity,
                                size_t *count);

// Describes the blackboard key, shared key, group key or property `name`. Since ABI version 2.
TreeherdCode treeherd_key_info(TreeherdProgram program, const char *name, TreeherdKeyInfo *info);

// Checks that the key `name` has this shape, and if it is a list, at least this capacity.
// Since ABI version 2.
TreeherdCode treeherd_expect_shape(TreeherdProgram program,
                                   const char *name,
                                   TreeherdKeyShape shape,
                                   uint32_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// The rest is compiled into the caller, so that each `size` is that of the caller's own struct.

#define TREEHERD_SIZED(Struct) \
    Struct sized; \
    memset(&sized, 0, sizeof sized); \
    sized.size = sizeof sized; \
    return sized

static inline TreeherdOptions treeherd_default_options(void) { TREEHERD_SIZED(TreeherdOptions); }
static inline TreeherdHost treeherd_default_host(void) { TREEHERD_SIZED(TreeherdHost); }
static inline TreeherdFrame treeherd_empty_frame(void) { TREEHERD_SIZED(TreeherdFrame); }
static inline TreeherdCensus treeherd_empty_census(void) { TREEHERD_SIZED(TreeherdCensus); }
static inline TreeherdReport treeherd_empty_report(void) { TREEHERD_SIZED(TreeherdReport); }
static inline TreeherdKeyInfo treeherd_empty_key_info(void) { TREEHERD_SIZED(TreeherdKeyInfo); }
static inline TreeherdNodeInfo treeherd_empty_node_info(void) { TREEHERD_SIZED(TreeherdNodeInfo); }
static inline TreeherdRecordOptions treeherd_default_record_options(void) {
    TREEHERD_SIZED(TreeherdRecordOptions);
}
static inline TreeherdCompiled treeherd_empty_compiled(void) { TREEHERD_SIZED(TreeherdCompiled); }
static inline TreeherdCompileOptions treeherd_default_compile_options(void) {
    TREEHERD_SIZED(TreeherdCompileOptions);
}
static inline TreeherdLiveUpdate treeherd_empty_live_update(void) {
    TREEHERD_SIZED(TreeherdLiveUpdate);
}
static inline TreeherdLiveOptions treeherd_default_live_options(void) {
    TREEHERD_SIZED(TreeherdLiveOptions);
}

#undef TREEHERD_SIZED

// Zero, false, empty, `none` or the first variant.
static inline TreeherdValue treeherd_zero(TreeherdType type) {
    TreeherdValue value;
    memset(&value, 0, sizeof value);
    value.type = type;
    return value;
}

#define TREEHERD_MAKER(name, Contents, type, member) \
    static inline TreeherdValue name(Contents contents) { \
        TreeherdValue value = treeherd_zero(type); \
        value.data.member = contents; \
        return value; \
    }

TREEHERD_MAKER(treeherd_bool, bool, TREEHERD_TYPE_BOOL, truth)
TREEHERD_MAKER(treeherd_int, int32_t, TREEHERD_TYPE_INT, int32)
TREEHERD_MAKER(treeherd_float, float, TREEHERD_TYPE_FLOAT, float32)
TREEHERD_MAKER(treeherd_long, int64_t, TREEHERD_TYPE_LONG, int64)
TREEHERD_MAKER(treeherd_double, double, TREEHERD_TYPE_DOUBLE, float64)
TREEHERD_MAKER(treeherd_duration, int64_t, TREEHERD_TYPE_DURATION, nanoseconds)
TREEHERD_MAKER(treeherd_string, TreeherdStringId, TREEHERD_TYPE_STRING, string_id)
TREEHERD_MAKER(treeherd_handle, uint64_t, TREEHERD_TYPE_HANDLE, handle)
TREEHERD_MAKER(treeherd_enum, uint32_t, TREEHERD_TYPE_ENUM, variant)
TREEHERD_MAKER(treeherd_agent, TreeherdAgentId, TREEHERD_TYPE_AGENT, agent)

#undef TREEHERD_MAKER

static inline TreeherdValue treeherd_vec2(float x, float y) {
    TreeherdValue value = treeherd_zero(TREEHERD_TYPE_VEC2);
    value.data.xy[0] = x;
    value.data.xy[1] = y;
    return value;
}

static inline TreeherdValue treeherd_vec3(float x, float y, float z) {
    TreeherdValue value = treeherd_vec2(x, y);
    value.z = z;
    value.type = TREEHERD_TYPE_VEC3;
    return value;
}

// The items of a list argument, which must still be in the array that it came in.
static inline const TreeherdValue *treeherd_items(const TreeherdValue *list) {
    return list + list->data.list.offset;
}

// A notice's arguments.
static inline const TreeherdValue *treeherd_args(const TreeherdFrame *frame,
                                                 const TreeherdNotice *notice) {
    return frame->values + notice->first_arg;
}

// Whether two ids, perhaps from before and after a reload, are of one leaf.
static inline bool treeherd_same_leaf(TreeherdLeaf a, TreeherdLeaf b) {
    return a.bits >> 16 == b.bits >> 16;
}

// The same for properties.
static inline bool treeherd_same_property(TreeherdProperty a, TreeherdProperty b) {
    return a.bits >> 16 == b.bits >> 16;
}

// The same for keys.
static inline bool treeherd_same_key(TreeherdKey a, TreeherdKey b) {
    return a.bits >> 16 == b.bits >> 16;
}

// Whether the key that is said to have changed is this list.
static inline bool treeherd_is_list_key(TreeherdKey changed, TreeherdListKey list) {
    return changed.bits >> 16 == list.bits >> 16;
}

// A leaf's position in the program that gave its id: a small number to index a table with. In the
// last calls of a leaf that a reload removed, it is the number of leaves that there now are.
static inline size_t treeherd_leaf_index(TreeherdLeaf leaf) { return leaf.bits & 0xFFFF; }

// Whether two ids are of one agent.
static inline bool treeherd_same_agent(TreeherdAgentId a, TreeherdAgentId b) {
    return a.slot == b.slot && a.stamp == b.stamp;
}

// Whether an `agent` value is `none`.
static inline bool treeherd_is_none(TreeherdAgentId agent) { return !agent.slot && !agent.stamp; }

// Whether two ids are of one group, or are both null.
static inline bool treeherd_same_group(TreeherdGroupId a, TreeherdGroupId b) {
    return a.index == b.index && a.stamp == b.stamp;
}

// Whether two ids, perhaps from before and after a reload, are of one tree.
static inline bool treeherd_same_tree(TreeherdTree a, TreeherdTree b) { return a.bits == b.bits; }

// Whether two tickets are of one run of an action.
static inline bool treeherd_same_ticket(TreeherdTicket a, TreeherdTicket b) {
    return treeherd_same_agent(a.agent, b.agent) && a.serial == b.serial;
}

#endif // TREEHERD_H
