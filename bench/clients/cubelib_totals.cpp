// What `cube-bench open` and `cube-bench totals` do, through CubeLib.

#include <Cube.h>

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char **argv) {
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s open|totals REPORT\n", argv[0]);
        return 2;
    }
    cube::Cube report;
    report.openCubeReport(argv[2]);
    const auto &cnodes = report.get_cnodev();
    std::printf("callpaths %zu locations %zu\n", cnodes.size(), report.get_locationv().size());
    for (cube::Metric *metric : report.get_metv()) {
        if (metric == nullptr || std::string(argv[1]) != "totals")
            continue;
        double inclusive = 0, exclusive = 0;
        for (cube::Cnode *cnode : cnodes) {
            const auto whole = cube::CUBE_CALCULATE_INCLUSIVE;
            inclusive += report.get_sev(metric, whole, cnode, whole);
            exclusive += report.get_sev(metric, whole, cnode, cube::CUBE_CALCULATE_EXCLUSIVE);
        }
        std::printf("%s %.17g %.17g\n", metric->get_uniq_name().c_str(), inclusive, exclusive);
    }
    // Freeing the report is no part of the job.
    std::fflush(stdout);
    std::_Exit(0);
}
