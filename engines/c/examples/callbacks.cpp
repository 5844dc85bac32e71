// A C++17 host that is called back on its own threads, and rolls back, saves and reloads.
// Usage: callbacks sentry.btc

#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "sentry.h"

namespace {

constexpr uint32_t threads = 2;
constexpr int64_t frame_nanoseconds = 16'666'667;

void check(TreeherdCode code) {
    if (code != TREEHERD_CODE_OK) throw std::runtime_error(treeherd_last_error());
}

struct Tally {
    int starts = 0, halts = 0;
};

struct Game {
    BtSentryIds ids{};
    // One for each range, so that the threads share nothing.
    std::array<Tally, threads> tallies{};
};

TreeherdStatus start(void *context, const TreeherdCall *call) noexcept {
    Game &game = *static_cast<Game *>(context);
    game.tallies[call->range].starts++;
    if (bt_sentry_leaf_of(&game.ids, call->leaf) != BT_SENTRY_LEAF_FIND_COVER) {
        return TREEHERD_STATUS_RUNNING;
    }
    TreeherdCode code =
        treeherd_set_out(call->crowd, BT_SENTRY_FIND_COVER_OUT_PLACE, treeherd_vec2(3, 4));
    return code == TREEHERD_CODE_OK ? TREEHERD_STATUS_SUCCESS : TREEHERD_STATUS_FAILURE;
}

TreeherdStatus sees_intruder(void *, const TreeherdCall *call) noexcept {
    return call->ticket.agent.slot % 1000 == 0 ? TREEHERD_STATUS_SUCCESS : TREEHERD_STATUS_FAILURE;
}

TreeherdStatus shout(void *context, const TreeherdCall *call) noexcept {
    char words[32];
    size_t length;
    TreeherdStringId id = bt_sentry_shout_args(call->args).words;
    if (treeherd_text(call->crowd, id, words, sizeof words, &length)) return TREEHERD_STATUS_FAILURE;
    static_cast<Game *>(context)->tallies[call->range].halts += strcmp(words, "Halt!") == 0;
    return TREEHERD_STATUS_SUCCESS;
}

void run_ranges(void *, TreeherdJob job, uint32_t count) noexcept {
    std::vector<std::thread> workers;
    for (uint32_t range = 0; range < count; range++) {
        workers.emplace_back(treeherd_run_range, job, range);
    }
    for (std::thread &worker : workers) worker.join();
}

void run_frame(TreeherdCrowd crowd, Game &game) {
    TreeherdHost host = treeherd_default_host();
    host.context = &game;
    host.start = start;
    host.instant = shout;
    host.condition = sees_intruder;
    host.max_ranges = threads;
    host.run_ranges = run_ranges;
    check(treeherd_tick(crowd, frame_nanoseconds, &host, nullptr));

    for (Tally &tally : game.tallies) {
        std::cout << '[' << tally.starts << " starts, " << tally.halts << " halts]";
        tally = {};
    }
    std::cout << '\n';
}

uint64_t hash(TreeherdCrowd crowd) {
    uint64_t hash;
    check(treeherd_state_hash(crowd, &hash));
    return hash;
}

void play(const char *path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error(std::string("cannot read ") + path);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    TreeherdProgram program;
    check(treeherd_program_load(bytes.data(), bytes.size(), &program));
    Game game;
    check(bt_sentry_bind(program, &game.ids));

    TreeherdCrowd crowd;
    check(treeherd_crowd_create(program, nullptr, nullptr, &crowd));
    std::vector<TreeherdAgentId> sentries(8192);
    check(treeherd_spawn_many(crowd, sentries.data(), sentries.size()));
    run_frame(crowd, game);

    TreeherdSnapshot snapshot;
    check(treeherd_snapshot_create(&snapshot));
    check(treeherd_snapshot(crowd, snapshot));
    const uint64_t before = hash(crowd);

    const std::vector<int32_t> health(sentries.size(), 10);
    const TreeherdKey key = game.ids.keys.health;
    check(treeherd_set_column(crowd, key, TREEHERD_TYPE_INT, health.data(), health.size()));
    run_frame(crowd, game);
    const uint64_t after = hash(crowd);
    TreeherdBytes save;
    check(treeherd_save(crowd, &save));

    check(treeherd_restore(crowd, snapshot));
    std::cout << std::boolalpha << "rolled back: " << (hash(crowd) == before) << '\n';
    check(treeherd_load(crowd, save.data, save.length, nullptr));
    std::cout << "loaded: " << (hash(crowd) == after) << '\n';
    TreeherdReport report = treeherd_empty_report();
    check(treeherd_reload(crowd, program, &report));
    std::cout << "reloaded without loss: " << (report.is_lossless != 0) << '\n' << report.text;

    check(treeherd_snapshot_destroy(snapshot));
    check(treeherd_crowd_destroy(crowd));
    check(treeherd_program_destroy(program));
}

} // namespace

int main(int argc, char **argv) try {
    play(argc > 1 ? argv[1] : "sentry.btc");
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
