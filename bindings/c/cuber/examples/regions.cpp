#include <iostream>

#include <Cube.h>

// Prints the exclusive time of each region.
int main(int argc, char **argv) {
    try {
        cube::Cube report;
        report.openCubeReport(argc > 1 ? argv[1] : "profile.cubex");
        cube::Metric *time = report.get_met("time");
        for (cube::Region *region : report.get_regv()) {
            double seconds = report.get_sev(time, cube::CUBE_CALCULATE_INCLUSIVE, region,
                                            cube::CUBE_CALCULATE_EXCLUSIVE);
            std::cout << seconds << ' ' << region->get_name() << '\n';
        }
    } catch (const cube::RuntimeError &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
