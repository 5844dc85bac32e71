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
