// Prints a report through CubeLib's classes. It compiles against the original too.
#include <cstdio>
#include <memory>

#include <Cube.h>
#include <CubeCartesian.h>
#include <CubeCnode.h>
#include <CubeLocationGroup.h>
#include <CubeMetric.h>
#include <CubeRegion.h>
#include <CubeServices.h>
#include <CubeSystemTreeNode.h>
#include <CubeThread.h>
#include <CubeValues.h>

using namespace cube;
using namespace cube::services;

static const CalculationFlavour FLAVOURS[] = {CUBE_CALCULATE_INCLUSIVE, CUBE_CALCULATE_EXCLUSIVE};

static int id_of(const Vertex *entity) {
    return entity == nullptr ? -1 : static_cast<int>(entity->get_id());
}

static void print_program(const Cube &report) {
    for (const Region *region : report.get_regv()) {
        printf("region %d %s|%s|%s|%s|%s %ld-%ld, %zu calls\n", id_of(region),
               region->get_name().c_str(), region->get_mangled_name().c_str(),
               region->get_paradigm().c_str(), region->get_role().c_str(),
               region->get_mod().c_str(), region->get_begn_ln(), region->get_end_ln(),
               region->get_cnodev().size());
    }
    for (Cnode *cnode : report.get_cnodev()) {
        printf("call path %d below %d: region %d from %d, level %d, %u children, subtree",
               id_of(cnode), id_of(cnode->get_parent()), id_of(cnode->get_callee()),
               id_of(cnode->get_caller()), cnode->get_level(), cnode->num_children());
        for (const Cnode *below : cnode->get_whole_subtree()) {
            printf(" %d", id_of(below));
        }
        for (const auto &parameter : cnode->get_num_parameters()) {
            printf(", %s=%g", parameter.first.c_str(), parameter.second);
        }
        for (const auto &parameter : cnode->get_str_parameters()) {
            printf(", %s='%s'", parameter.first.c_str(), parameter.second.c_str());
        }
        printf("\n");
    }
}

static void print_system(const Cube &report) {
    for (const SystemTreeNode *node : report.get_stnv()) {
        printf("node %d below %d: %s (%s), %u groups\n", id_of(node), id_of(node->get_parent()),
               node->get_name().c_str(), node->get_class().c_str(), node->num_groups());
    }
    for (const LocationGroup *group : report.get_procv()) {
        printf("group %d on %d: %s, rank %d, type %d, %u locations\n", id_of(group),
               id_of(group->get_parent()), group->get_name().c_str(), group->get_rank(),
               group->get_type(), group->num_children());
    }
    for (const Thread *thread : report.get_thrdv()) {
        printf("location %d in %d: %s, rank %d, type %d\n", id_of(thread),
               id_of(thread->get_parent()), thread->get_name().c_str(), thread->get_rank(),
               thread->get_type());
    }
    for (const Cartesian *topology : report.get_cartv()) {
        printf("topology %s of %ld:", topology->get_name().c_str(), topology->get_dimv()[0]);
        for (Thread *thread : report.get_thrdv()) {
            if (topology->get_cart_sys().count(thread) > 0) {
                printf(" %ld", topology->get_coordv(thread)[0]);
            }
        }
        printf("\n");
    }
}

template <typename Part>
static void print_values(Cube &report, Metric *metric, CalculationFlavour of_metric, Part *part) {
    for (CalculationFlavour flavour : FLAVOURS) {
        printf(" %.9g:", report.get_sev(metric, of_metric, part, flavour));
        for (LocationGroup *group : report.get_location_groupv()) {
            printf(" %.9g", report.get_sev(metric, of_metric, part, flavour, group,
                                           CUBE_CALCULATE_INCLUSIVE));
        }
        printf(";");
    }
}

static void print_metric(Cube &report, Metric *metric) {
    printf("metric %s '%s' [%s] below %d, kind %d, type %d\n", metric->get_uniq_name().c_str(),
           metric->get_disp_name().c_str(), metric->get_uom().c_str(), id_of(metric->get_parent()),
           metric->get_type_of_metric(), metric->get_data_type());
    for (CalculationFlavour flavour : FLAVOURS) {
        for (Cnode *cnode : report.get_cnodev()) {
            printf("  call path %d", id_of(cnode));
            print_values(report, metric, flavour, cnode);
            printf("\n");
        }
    }
    // Over several call paths, the original adds such a metric up instead of evaluating it.
    if (metric->get_type_of_metric() == CUBE_METRIC_POSTDERIVED) {
        return;
    }
    for (CalculationFlavour flavour : FLAVOURS) {
        printf("  total %.9g\n", report.get_sev(metric, flavour));
    }
    for (Region *region : report.get_regv()) {
        printf("  region %d", id_of(region));
        print_values(report, metric, CUBE_CALCULATE_INCLUSIVE, region);
        printf("\n");
    }
    for (Thread *thread : report.get_thrdv()) {
        printf("  location %d %.9g:", id_of(thread),
               report.get_sev(metric, CUBE_CALCULATE_INCLUSIVE, thread, CUBE_CALCULATE_INCLUSIVE));
        for (Cnode *cnode : report.get_cnodev()) {
            printf(" %.9g", report.get_sev(metric, cnode, thread));
        }
        printf("\n");
    }
}

// What scorep-score does with a value.
static void print_sum(Cube &report, Metric *metric) {
    Cnode *root = report.get_root_cnodev()[0];
    std::unique_ptr<Value> sum(report.get_sev_adv(metric, root, report.get_thrdv().front()));
    std::unique_ptr<Value> last(report.get_sev_adv(metric, root, report.get_thrdv().back()));
    *sum += last.get();
    printf("  sum %s, whole %llu", sum->getString().c_str(),
           static_cast<unsigned long long>(sum->getUnsignedLong()));
    if (sum->myDataType() == CUBE_DATA_TYPE_TAU_ATOMIC) {
        TauAtomicValue *samples = static_cast<TauAtomicValue *>(sum.get());
        printf(", %llu samples of %g",
               static_cast<unsigned long long>(samples->getN().getUnsignedLong()),
               samples->getSum().getDouble());
    }
    printf("\n");
}

int main(int argc, char **argv) {
    for (int at = 1; at < argc; at++) {
        Cube report;
        try {
            report.openCubeReport(argv[at]);
        } catch (const RuntimeError &error) {
            const bool names_file = error.get_msg().find(argv[at]) != std::string::npos;
            printf("%s is refused%s\n", argv[at], names_file ? " by its name" : "");
            continue;
        }
        printf("%s: site '%s', no such metric %d\n", argv[at], report.get_attr("site").c_str(),
               report.get_met("absent") == nullptr);
        print_program(report);
        print_system(report);
        for (Metric *metric : report.get_metv()) {
            print_metric(report, metric);
            print_sum(report, metric);
        }
        report.closeCubeReport();
    }
    return 0;
}
