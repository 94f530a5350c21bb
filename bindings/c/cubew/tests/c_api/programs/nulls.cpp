// Calls each function of calls.inc with zeros, and again with real handles and zeros for the rest.
#include <tuple>

#include "fixture.h"

template <typename T> static void choose(T &, const Fixture &) {}
static void choose(cube_t *&handle, const Fixture &f) { handle = f.cube; }
static void choose(cube_metric *&handle, const Fixture &f) {
    handle = exclusive(f.cube, "m", "INT");
}
static void choose(cube_cnode *&handle, const Fixture &f) { handle = f.cnodes[1]; }
static void choose(cube_region *&handle, const Fixture &f) { handle = f.cnodes[1]->callee; }
static void choose(cube_node *&handle, const Fixture &f) { handle = f.node; }
static void choose(cube_process *&handle, const Fixture &f) { handle = f.process; }
static void choose(cube_thread *&handle, const Fixture &f) { handle = f.threads[0]; }
static void choose(cube_cartesian *&handle, const Fixture &f) {
    const long size = 1;
    const int periodic = 0;
    handle = cube_def_cart(f.cube, 1, &size, &periodic);
}

template <typename R, typename... A> static void call(R (*function)(A...)) {
    const Fixture f = fixture("report", CUBE_MASTER);
    std::tuple<A...> arguments{};
    std::apply(function, arguments);
    std::apply([&](auto &...each) { (choose(each, f), ...); }, arguments);
    std::apply(function, arguments);
    cube_free(f.cube);
}

int main() {
#include "calls.inc"
    SAME(cube_region_get_name(nullptr), "");
    cube_free(nullptr);
    cube_t *nameless = cube_create(nullptr, CUBE_MASTER, CUBE_FALSE);
    return cubew_close(nullptr) + cubew_close(nameless) != -2;
}
