// A C99 host that reads each frame's starts and aborts from a flat array.
// Usage: notices sentry.btc. It leaves a recording in sentry.btr.

#include <stdio.h>
#include <stdlib.h>

#include "sentry.h"

enum { SENTRIES = 2, FRAME_NANOSECONDS = 16666667 };

static void check(TreeherdCode code) {
    if (code != TREEHERD_CODE_OK) {
        fprintf(stderr, "%s\n", treeherd_last_error());
        exit(EXIT_FAILURE);
    }
}

static TreeherdProgram load(const char *path) {
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    TreeherdProgram program;
    check(treeherd_program_load(bytes, length, &program));
    return program;
}

static void store(const char *path, TreeherdBytes bytes) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.length, file) != bytes.length || fclose(file)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

// A condition cannot wait for the frame's end, so it needs a callback.
static TreeherdStatus sees_nobody(void *context, const TreeherdCall *call) {
    (void)context;
    (void)call;
    return TREEHERD_STATUS_FAILURE;
}

static void start(TreeherdCrowd crowd, BtSentryLeaf leaf, TreeherdTicket ticket,
                  const TreeherdValue *args) {
    switch (leaf) {
    case BT_SENTRY_LEAF_PATROL: {
        BtSentryPatrolArgs patrol = bt_sentry_patrol_args(args);
        printf("patrols %zu stops at %g\n", patrol.stops.count, patrol.speed);
        break;
    }
    case BT_SENTRY_LEAF_FIND_COVER: {
        TreeherdOut place = {treeherd_vec2(3, 4), BT_SENTRY_FIND_COVER_OUT_PLACE};
        TreeherdFinish found = {ticket, TREEHERD_STATUS_SUCCESS, 0, 1};
        check(treeherd_finish_many(crowd, &found, 1, &place, 1, NULL));
        puts("finds cover");
        break;
    }
    case BT_SENTRY_LEAF_RUN: {
        BtSentryRunArgs run = bt_sentry_run_args(args);
        const char *how = run.mood == BT_SENTRY_MOOD_WARY ? "warily" : "calmly";
        printf("runs %s to %g, %g\n", how, run.to[0], run.to[1]);
        break;
    }
    case BT_SENTRY_LEAF_FLINCH:
        printf("flinches by %d\n", (int)bt_sentry_flinch_args(args).strength);
        break;
    default:
        puts("does something new");
    }
}

static void run_frame(TreeherdCrowd crowd, const BtSentryIds *ids) {
    TreeherdHost host = treeherd_default_host();
    host.condition = sees_nobody;
    TreeherdFrame frame = treeherd_empty_frame();
    check(treeherd_tick(crowd, FRAME_NANOSECONDS, &host, &frame));

    for (size_t i = 0; i < frame.notice_count; i++) {
        const TreeherdNotice *notice = &frame.notices[i];
        BtSentryLeaf leaf = bt_sentry_leaf_of(ids, notice->leaf);
        if (notice->kind == TREEHERD_NOTICE_KIND_START) {
            printf("%u ", (unsigned)notice->ticket.agent.slot);
            start(crowd, leaf, notice->ticket, treeherd_args(&frame, notice));
        } else if (notice->kind == TREEHERD_NOTICE_KIND_ABORT) {
            printf("%u stops\n", (unsigned)notice->ticket.agent.slot);
        }
    }
}

int main(int argc, char **argv) {
    TreeherdProgram program = load(argc > 1 ? argv[1] : "sentry.btc");
    BtSentryIds ids;
    check(bt_sentry_bind(program, &ids));

    TreeherdOptions options = treeherd_default_options();
    options.seed = 42;
    TreeherdCrowd crowd;
    check(treeherd_crowd_create(program, "Sentry", &options, &crowd));
    TreeherdAgentId sentries[SENTRIES];
    check(treeherd_spawn_many(crowd, sentries, SENTRIES));
    run_frame(crowd, &ids);

    check(treeherd_record_agent(crowd, sentries[0]));
    check(treeherd_set(crowd, sentries[0], ids.keys.health, treeherd_int(20)));
    TreeherdValue fields[1];
    bt_sentry_hit_fields((BtSentryHitFields){.damage = 7}, fields);
    check(treeherd_send(crowd, sentries[1], ids.events.hit, fields, 1));
    run_frame(crowd, &ids);
    run_frame(crowd, &ids);

    TreeherdPackedKey keys[] = {{ids.keys.health, TREEHERD_TYPE_INT}};
    TreeherdPackedWrite writes[] = {{sentries[0], 0, {.int32 = 90}}, {sentries[1], 0, {.int32 = 70}}};
    check(treeherd_set_packed(crowd, keys, 1, writes, 2));
    run_frame(crowd, &ids);

    TreeherdBytes recording;
    check(treeherd_recording(crowd, &recording));
    store("sentry.btr", recording);

    if (treeherd_set(crowd, sentries[0], ids.keys.health, treeherd_float(1))) {
        puts(treeherd_last_error());
    }

    check(treeherd_crowd_destroy(crowd));
    check(treeherd_program_destroy(program));
    return EXIT_SUCCESS;
}
